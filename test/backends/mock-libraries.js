import assert from 'node:assert/strict';
import { koffi } from '../../src/desktop/platform/native/ffi.ts';

export { koffi };

/**
 * Replaces the libraries of a system that cannot run here. Each call still crosses the C calling convention, there
 * and back, under the back end's own declaration; so pointers arrive as addresses, and results are written through them.
 */
export function mockLibraries(functions, variables = () => assert.fail('no variable was expected')) {
  koffi.load = () => ({
    func(name, result, parameters) {
      assert.ok(functions[name], `${name} has no mock`);
      const prototype = koffi.proto(result, parameters);
      const address = koffi.register((...args) => functions[name](...args), koffi.pointer(prototype));
      return koffi.decode(address, prototype);
    },
    symbol(name) {
      const cell = koffi.alloc('void *', 1);
      koffi.encode(cell, 'void *', variables(name));
      return cell;
    },
  });
}

export function memory(address, length) {
  return Buffer.from(koffi.view(address, length));
}
