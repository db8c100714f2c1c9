// An ONNX model that can be searched and edited.
import proto, { type onnx } from 'onnx-proto';

const { ModelProto, NodeProto, TensorProto, AttributeProto } = proto.onnx;

export type Node = onnx.NodeProto;

export class Graph {
  readonly #model: onnx.ModelProto;
  readonly #constants = new Map<string, onnx.ITensorProto>();
  #names = 0;
  nodes: Node[] = [];

  constructor(bytes: Uint8Array) {
    this.#model = ModelProto.decode(bytes);
    for (const tensor of this.#graph.initializer ?? []) this.#constants.set(tensor.name ?? '', tensor);
    for (const node of this.#graph.node as Node[]) {
      const value = node.opType === 'Constant' && node.attribute[0]?.t;
      if (value) this.#constants.set(node.output[0] ?? '', value);
      else this.nodes.push(node);
    }
  }

  get #graph(): onnx.IGraphProto {
    return this.#model.graph ?? {};
  }

  get inputShape(): onnx.TensorShapeProto.IDimension[] {
    return this.#graph.input?.[0]?.type?.tensorType?.shape?.dim ?? [];
  }

  readersOf(node: Node): Node[] {
    return this.nodes.filter((each) => each.input.includes(node.output[0] ?? ''));
  }

  /** The values of a constant float tensor. */
  floats(name = ''): Float32Array | undefined {
    const tensor = this.#constants.get(name);
    return tensor?.dataType === TensorProto.DataType.FLOAT && tensor.rawData
      ? new Float32Array(new Uint8Array(tensor.rawData).buffer)
      : undefined;
  }

  dims(name = ''): number[] {
    return this.#constants.get(name)?.dims?.map(Number) ?? [];
  }

  /** Adds a constant and gives its name. */
  constant(values: Float32Array | Int8Array, dims: number[]): string {
    const name = this.newName();
    const dataType = TensorProto.DataType[values instanceof Int8Array ? 'INT8' : 'FLOAT'];
    this.#constants.set(name, { dims, dataType, rawData: new Uint8Array(values.buffer) });
    return name;
  }

  newName(): string {
    return `folded.${this.#names++}`;
  }

  /** Puts `fresh` where the last of `old` was, with its output. */
  replace(old: Node[], fresh: Node[]): void {
    const last = old.at(-1);
    const result = fresh.at(-1);
    if (result && last) result.output = last.output;
    this.nodes = this.nodes.flatMap((node) => (node === last ? fresh : old.includes(node) ? [] : [node]));
  }

  /** A node that is not yet in the graph. Attributes are lists of integers, floats, or integers as bigints. */
  node(opType: string, input: string[], attributes: Record<string, number[] | number | bigint> = {}): Node {
    const { INT, INTS, FLOAT } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (Array.isArray(value)) return { name, type: INTS, ints: value };
      return typeof value === 'bigint' ? { name, type: INT, i: Number(value) } : { name, type: FLOAT, f: value };
    });
    return NodeProto.create({ opType, input, output: [this.newName()], attribute });
  }

  /** Marks a node as one of ONNX Runtime's own operators. */
  contributed(node: Node): Node {
    const domain = 'com.microsoft';
    const imports = this.#model.opsetImport;
    if (!imports.some((each) => each.domain === domain)) imports.push({ domain, version: 1 });
    return Object.assign(node, { domain });
  }

  encode(): Uint8Array {
    const used = new Set(this.nodes.flatMap((node) => node.input));
    const initializer = [...this.#constants].filter(([name]) => used.has(name)).map(([name, t]) => ({ ...t, name }));
    return ModelProto.encode({ ...this.#model, graph: { ...this.#graph, node: this.nodes, initializer } }).finish();
  }
}

export function integers(node: Node, name: string): number[] {
  return node.attribute.find((each) => each.name === name)?.ints?.map(Number) ?? [];
}
