// Two thirds of the recogniser's time go on a few products with large matrices, which are much faster in 8 bits.
// Their inputs are quantised as they come, so nothing is calibrated, and all else stays in floating point.
import type { Graph, Node } from './onnx-graph.ts';

/** With fewer weights, changing the layout takes longer than is saved. */
const LEAST_WEIGHTS = 16_000;
/** Processors without VNNI add two neighbouring products in 16 bits, which must not overflow. */
const LARGEST_PAIR = 127;

function product(
  graph: Graph,
  input: string,
  [rows = 0, columns = 0]: number[],
  at: (row: number, column: number) => number,
) {
  const weights = new Int8Array(rows * columns);
  const scales = new Float32Array(columns).map((_, column) => {
    let largest = 1e-9;
    for (let row = 0; row < rows; row += 2) {
      largest = Math.max(largest, Math.abs(at(row, column)) + Math.abs(at(row + 1, column)));
    }
    const scale = largest / LARGEST_PAIR;
    for (let row = 0; row < rows; row++) weights[row * columns + column] = Math.round(at(row, column) / scale);
    return scale;
  });
  const constants = [graph.constant(weights, [rows, columns]), graph.constant(scales, [columns])];
  return graph.contributed(graph.node('DynamicQuantizeMatMul', [input, ...constants]));
}

function quantiseConvolution(graph: Graph, conv: Node): void {
  const [input = '', name, bias = ''] = conv.input;
  const [filters = 0, channels = 0, ...kernel] = graph.dims(name);
  const weights = graph.floats(name);
  // Hard swish reads its input twice. The gates of squeeze-and-excite, which see one pixel, are left alone.
  const swished = graph.readersOf(conv).length === 2;
  if (!weights || weights.length < LEAST_WEIGHTS || kernel.join() !== '1,1' || !swished) return;
  const pixels = graph.node('Transpose', [input], { perm: [0, 2, 3, 1] });
  const mixed = product(
    graph,
    pixels.output[0] ?? '',
    [channels, filters],
    (row, column) => weights[column * channels + row] ?? 0,
  );
  const planes = graph.node('Transpose', mixed.output, { perm: [0, 3, 1, 2] });
  // As a convolution, the bias takes the hard swish into the same pass.
  const ones = graph.constant(new Float32Array(filters).fill(1), [filters, 1, 1, 1]);
  const biased = graph.node('Conv', [...planes.output, ones, bias], { group: BigInt(filters) });
  graph.replace([conv], [pixels, mixed, planes, biased]);
}

function quantiseClassifier(graph: Graph, node: Node): void {
  const [input = '', name] = node.input;
  const [dims, weights = []] = [graph.dims(name), graph.floats(name)];
  graph.replace([node], [product(graph, input, dims, (row, column) => weights[row * (dims[1] ?? 0) + column] ?? 0)]);
}

export function quantise(graph: Graph): void {
  for (const node of graph.nodes) if (node.opType === 'Conv') quantiseConvolution(graph, node);
  const classifier = graph.nodes.findLast((node) => node.opType === 'MatMul');
  if (classifier) quantiseClassifier(graph, classifier);
}
