"""Writes WORK/checkpoint.pt into a folder as screen.onnx and screen-classes.json: python export.py WORK FOLDER."""
import json
import sys
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from alphabet import CLASSES
from model import WIDTH, Recogniser
from samples import HEIGHT


class Exported(nn.Module):
    """Takes ink from 0 to 255 and gives probabilities, with each class's parts already added up."""

    def __init__(self, net):
        super().__init__()
        self.stem, self.blocks, self.head = net.stem, net.blocks, nn.Linear(WIDTH, len(CLASSES))
        self.stem[0].weight.data /= 255
        self.head.weight.data, self.head.bias.data = net.made_of @ net.parts.data, net.bias.data

    def forward(self, ink):
        return self.head(self.blocks(self.stem(ink).permute(0, 2, 3, 1)).squeeze(1)).softmax(2)


def export(work, folder):
    net = Recogniser()
    net.load_state_dict(torch.load(work / 'checkpoint.pt')['net'])
    torch.onnx.export(Exported(net).eval(), torch.zeros(1, 1, HEIGHT, 64), work / 'float.onnx', dynamo=False, opset_version=17,
                      input_names=['ink'], output_names=['probabilities'],
                      dynamic_axes={'ink': {3: 'width'}, 'probabilities': {1: 'frames'}})
    folder.mkdir(exist_ok=True)
    # Seven bits, because sums of 8-bit products overflow on processors without VNNI.
    quantize_dynamic(work / 'float.onnx', folder / 'screen.onnx', op_types_to_quantize=['MatMul'], weight_type=QuantType.QInt8,
                     per_channel=True, reduce_range=True)
    (folder / 'screen-classes.json').write_text(json.dumps(CLASSES, ensure_ascii=False) + '\n')


if __name__ == '__main__':
    export(Path(sys.argv[1]), Path(sys.argv[2]))
