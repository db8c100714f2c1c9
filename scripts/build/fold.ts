// PP-OCRv4 follows each convolution with eight steps that each pass over the whole tensor: a learnt scale and shift,
// hard swish spelt out in four, and another scale and shift. These rewrites give the same results with fewer passes.
import { type Graph, integers, type Node } from './onnx-graph.ts';

/** `node` and its readers in turn, if they are of these types and nothing else reads what is between them. */
function chain(graph: Graph, node: Node, ...types: string[]): Node[] | undefined {
  if (node.opType !== types[0]) return undefined;
  if (types.length === 1) return [node];
  const [next, ...others] = graph.readersOf(node);
  const rest = next && others.length === 0 ? chain(graph, next, ...types.slice(1)) : undefined;
  return rest && [node, ...rest];
}

/** The single number that a node takes, and its other input. */
function scalarOf(graph: Graph, node: Node | undefined): { value: number; input: string } | undefined {
  const at = node?.input.findIndex((name) => graph.floats(name)?.length === 1) ?? -1;
  const value = graph.floats(node?.input[at])?.[0];
  return value === undefined ? undefined : { value, input: node?.input[1 - at] ?? '' };
}

/** Changes a convolution's weights, and the bias of each filter given the sum of its old weights. */
function rescale(graph: Graph, conv: Node, scale: number, biasOf: (bias: number, sum: number) => number): void {
  const [input = '', weightsName, biasName] = conv.input;
  const dims = graph.dims(weightsName);
  const weights = graph.floats(weightsName) ?? new Float32Array();
  const filters = dims[0] ?? 0;
  const size = weights.length / filters;
  const sumOf = (filter: number) => weights.subarray(filter * size, (filter + 1) * size).reduce((a, b) => a + b);
  const bias = (graph.floats(biasName) ?? new Float32Array(filters)).map((old, filter) => biasOf(old, sumOf(filter)));
  const scaled = weights.map((weight) => weight * scale);
  conv.input = [input, graph.constant(scaled, dims), graph.constant(bias, [filters])];
}

function foldIntoPrevious(graph: Graph, node: Node): void {
  const found = chain(graph, node, 'Conv', 'Mul', 'Add');
  const [scale, shift] = [scalarOf(graph, found?.[1]), scalarOf(graph, found?.[2])];
  if (!found || !scale || !shift) return;
  rescale(graph, node, scale.value, (bias) => bias * scale.value + shift.value);
  graph.replace(found, [node]);
}

function shortenHardSwish(graph: Graph, node: Node): void {
  const found = chain(graph, node, 'Add', 'Clip', 'Mul', 'Div');
  const three = scalarOf(graph, node);
  if (!found || three?.value !== 3 || scalarOf(graph, found[3])?.value !== 6) return;
  const gate = graph.node('HardSigmoid', [three.input], { alpha: 1 / 6, beta: 0.5 });
  graph.replace(found, [gate, graph.node('Mul', [three.input, ...gate.output])]);
}

function foldIntoNext(graph: Graph, node: Node): void {
  const found = chain(graph, node, 'Mul', 'Add');
  const [scale, shift] = [scalarOf(graph, node), scalarOf(graph, found?.[1])];
  if (!found?.[1] || !scale || !shift) return;
  const readers = graph.readersOf(found[1]);
  const [conv] = readers;
  if (readers.length === 1 && conv?.opType === 'Conv' && integers(conv, 'pads').every((pad) => pad === 0)) {
    conv.input[0] = scale.input;
    rescale(graph, conv, scale.value, (bias, sum) => bias + sum * shift.value);
    graph.replace(found, []);
    return;
  }
  // Padding must stay zero, so the shift cannot move into a padded convolution. As a normalisation, the two steps are
  // one, and ONNX Runtime runs it without leaving the blocked layout that its convolutions use.
  const before = graph.nodes.slice(0, graph.nodes.indexOf(node)).findLast((each) => each.opType === 'Conv');
  const channels = graph.dims(before?.input[1])[0] ?? 0;
  const filled = (value: number) => graph.constant(new Float32Array(channels).fill(value), [channels]);
  const inputs = [scale.input, filled(scale.value), filled(shift.value), filled(0), filled(1)];
  graph.replace(found, [graph.node('BatchNormalization', inputs, { epsilon: 0 })]);
}

/** Weights that training left near zero give denormal numbers, on which many processors are a hundred times slower. */
function zeroDeadWeights(graph: Graph, node: Node): void {
  const weights = node.opType === 'Conv' ? graph.floats(node.input[1]) : undefined;
  const zeroed = weights?.map((weight) => (Math.abs(weight) < 1e-12 ? 0 : weight));
  if (zeroed) node.input[1] = graph.constant(zeroed, graph.dims(node.input[1]));
}

export function fold(graph: Graph): void {
  for (const rewrite of [foldIntoPrevious, shortenHardSwish, foldIntoNext, zeroDeadWeights]) {
    for (const node of graph.nodes) rewrite(graph, node);
  }
}

/**
 * The recogniser was trained on lines 32, 48 and 64 pixels high, but exported for 48 alone. Averaging over all rows,
 * as training did, lets it take the others.
 */
export function freeHeight(graph: Graph): void {
  const pool = graph.nodes.find((node) => node.opType === 'AveragePool');
  if (!pool) throw new Error('The recogniser has no AveragePool.');
  const columns = graph.node('AveragePool', pool.input, { kernel_shape: [1, 2], strides: [1, 2] });
  graph.replace([pool], [columns, graph.node('ReduceMean', columns.output, { axes: [2] })]);
  graph.inputShape[2] = { dimParam: 'any_height' };
}
