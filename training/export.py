"""Writes WORK/checkpoint.pt into a folder as the files of models/: python export.py WORK FOLDER."""
import json
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_dynamic, quantize_static
from torch import nn

from alphabet import CLASSES
from model import WIDTH, Recogniser
from render import corpus_of
from samples import HEIGHT, strip_of
from train import batches_of, shard, tensor_of
from words import word_table

# Seven bits, because sums of 8-bit products overflow on processors without VNNI.
WEIGHTS = {'weight_type': QuantType.QInt8, 'per_channel': True, 'reduce_range': True}


class Exported(nn.Module):
    """Takes ink from 0 to 255 and gives probabilities, with each class's parts already added up."""

    def __init__(self, net):
        super().__init__()
        self.stem, self.blocks, self.head = net.stem, net.blocks, nn.Linear(WIDTH, len(CLASSES))
        self.stem[0].weight.data /= 255
        self.head.weight.data, self.head.bias.data = net.made_of @ net.parts.data, net.bias.data

    def forward(self, ink):
        return self.head(self.blocks(self.stem(ink).permute(0, 2, 3, 1)).squeeze(1)).softmax(2)


class Examples(CalibrationDataReader):
    """Inputs from which the range of each convolution's output is taken."""

    def __init__(self, work):
        batches = batches_of([(strip_of(ink.astype(np.float32)), labels) for ink, _, labels in shard(work, 0)[::100]])
        self.inputs = (tensor_of(width, [sample]).numpy() * 255 for width, samples in batches for sample in samples)

    def get_next(self):
        ink = next(self.inputs, None)
        return None if ink is None else {'ink': ink}


def export(work, folder):
    net = Recogniser()
    net.load_state_dict(torch.load(work / 'checkpoint.pt')['net'])
    torch.onnx.export(Exported(net).eval(), torch.zeros(1, 1, HEIGHT, 64), work / 'float.onnx', dynamo=False, opset_version=17,
                      input_names=['ink'], output_names=['probabilities'],
                      dynamic_axes={'ink': {3: 'width'}, 'probabilities': {1: 'frames'}})
    folder.mkdir(exist_ok=True)
    stem = [node.name for node in onnx.load(work / 'float.onnx').graph.node if node.name.startswith('/stem/')]
    quantize_static(work / 'float.onnx', work / 'stem.onnx', Examples(work), QuantFormat.QOperator, nodes_to_quantize=stem,
                    activation_type=QuantType.QUInt8, **WEIGHTS)
    quantize_dynamic(work / 'stem.onnx', folder / 'screen.onnx', op_types_to_quantize=['MatMul'], **WEIGHTS)
    (folder / 'screen-words.bin').write_bytes(word_table(corpus_of(work, 'text')))
    (folder / 'screen-classes.json').write_text(json.dumps(CLASSES, ensure_ascii=False, indent=2) + '\n')


if __name__ == '__main__':
    export(Path(sys.argv[1]), Path(sys.argv[2]))
