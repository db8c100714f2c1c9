import proto from 'onnx-proto';

const { onnx } = proto;
const { FLOAT, INT64 } = onnx.TensorProto.DataType;
const { INT, INTS } = onnx.AttributeProto.AttributeType;

/**
 * A real graph of YOLO's shape that looks at its input: like YOLO it has grids of 8, 16 and 32 pixels, and each cell
 * proposes a box of `side` pixels around itself, with the redness of that box as its score.
 */
export function redSquareModel({ side = 32, dims = [1, 5, 8400] } = {}) {
  const floats = (name, shape, floatData) => ({ name, dims: shape, dataType: FLOAT, floatData });
  const shape = (name, int64Data) => ({ name, dims: [int64Data.length], dataType: INT64, int64Data });
  const node = (opType, input, output, attributes = {}) => ({
    opType,
    input,
    output: [output],
    attribute: Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value },
    ),
  });
  const tensor = (name, sizes) => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: sizes.map((dimValue) => ({ dimValue })) } } },
  });

  const strides = [8, 16, 32];
  const cells = strides.flatMap((stride) =>
    Array.from({ length: (640 / stride) ** 2 }, (_, at) =>
      [at % (640 / stride), Math.floor(at / (640 / stride))].map((each) => (each + 0.5) * stride),
    ),
  );
  const boxes = [cells.map(([x]) => x), cells.map(([, y]) => y), cells.map(() => side), cells.map(() => side)].flat();
  const pooled = (stride) => ({
    kernel_shape: [side, side],
    strides: [stride, stride],
    pads: Array(4).fill((side - stride) / 2),
    count_include_pad: 1,
  });
  const graph = {
    name: 'red',
    input: [tensor('images', [1, 3, 640, 640])],
    output: [tensor('output0', dims)],
    initializer: [
      floats('red', [1, 3, 1, 1], [1, -1, 0]),
      floats('boxes', [1, 4, 8400], boxes),
      shape('row', [1, 1, -1]),
      shape('dims', dims),
    ],
    node: [
      node('Conv', ['images', 'red'], 'redness'),
      ...strides.flatMap((stride) => [
        node('AveragePool', ['redness'], `grid${stride}`, pooled(stride)),
        node('Reshape', [`grid${stride}`, 'row'], `row${stride}`),
      ]),
      node(
        'Concat',
        strides.map((stride) => `row${stride}`),
        'share',
        { axis: 2 },
      ),
      node('Mul', ['share', 'share'], 'square'),
      node('Mul', ['square', 'square'], 'scores'),
      node('Concat', ['boxes', 'scores'], 'all', { axis: 1 }),
      node('Reshape', ['all', 'dims'], 'output0'),
    ],
  };
  return Buffer.from(onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 13 }], graph }).finish());
}
