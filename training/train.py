"""Trains the recogniser, on one thread. It goes on from WORK/checkpoint.pt if there is one."""
import argparse
import pickle
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

import pictures
from alphabet import CLASSES
from model import STRIDE, Recogniser
from render import cached
from samples import HEIGHT, INK_HEIGHT, MARGIN, Sampler, strip_of

SHARDS = 28
"""Each has about 27,000 lines. A round draws its lines from three of them."""
LINES_A_ROUND, NOT_TEXT_A_ROUND = 27_000, 2_400
BATCH_COLUMNS, WIDTH_STEP, WIDEST = 12_288, 16, 448
KEYS = set('=+-*/%÷.()1')
RATE, WARM_UP = 3e-3, 100


def shard(work, number, role='text'):
    path = work / 'shards' / f'{role}-{number}.pickle'
    if not path.exists():
        subprocess.run([sys.executable, Path(__file__).with_name('render.py'), work, str(number), role], check=True)
    return pickle.loads(path.read_bytes())


def batches_of(samples):
    """Samples of about one width go together."""
    by_width = {}
    for sample in samples:
        width = -(-(sample[0].shape[1] + 2 * MARGIN) // WIDTH_STEP) * WIDTH_STEP
        if width <= WIDEST:
            by_width.setdefault(width, []).append(sample)
    return [(width, alike[start:start + size]) for width, alike in by_width.items()
            for size in [min(128, BATCH_COLUMNS // width)] for start in range(0, len(alike), size)]


def tensor_of(width, samples):
    ink, top = np.zeros((len(samples), 1, HEIGHT, width), np.float32), (HEIGHT - INK_HEIGHT) // 2
    for row, (strip, _) in enumerate(samples):
        ink[row, 0, top:top + INK_HEIGHT, MARGIN:MARGIN + strip.shape[1]] = strip
    return torch.from_numpy(ink).div_(255).contiguous(memory_format=torch.channels_last)


def round_of(work, number, icons, textures):
    rng = random.Random(number)
    # New shards join one a round, so that training starts before all are drawn.
    available = min(SHARDS, number + 3)
    lines = [line for each in [(number + 2) % SHARDS, *rng.sample(range(available), 2)] for line in shard(work, each)]
    sampler = Sampler(rng, icons, textures)
    samples = [sampler.line(line, rng.choice(lines)) for line in rng.sample(lines, LINES_A_ROUND)]
    # A keypad's signs stand alone, and are too rare among the lines to be told from icons.
    samples += [sampler.line(line, line) for line in lines if len(line[2]) == 1 and CLASSES[line[2][0]] in KEYS]
    samples += [sampler.not_text() for _ in range(NOT_TEXT_A_ROUND)]
    batches = [batch for batch in batches_of(samples) if len(batch[1]) >= 12]
    rng.shuffle(batches)
    return batches


def loss_of(net, width, samples):
    with torch.autocast('cpu', torch.bfloat16):
        logits = net(tensor_of(width, samples))
    labels = torch.tensor([label for _, labels in samples for label in labels], dtype=torch.long)
    lengths = [len(labels) for _, labels in samples]
    # CTC is several times faster on just the batch's own classes. Its gradient assumes that it has them all, and the
    # second term, whose value is 0, corrects for that.
    used, places = torch.cat([torch.zeros(1, dtype=torch.long), labels]).unique(return_inverse=True)
    odds = logits.log_softmax(2, dtype=torch.float32).index_select(2, used)
    losses = functional.ctc_loss(odds.transpose(0, 1), places[1:], [width // STRIDE] * len(samples), lengths,
                                 reduction='none', zero_infinity=True)
    total = odds.exp().sum((1, 2))
    return (losses - (total - total.detach()) * (losses != 0)).sum() / (BATCH_COLUMNS / 16)


def wrong_share(net, batches):
    wrong = total = 0
    with torch.no_grad():
        for width, samples in batches:
            for best, (_, labels) in zip(net(tensor_of(width, samples)).argmax(2), samples):
                wrong += [each for each in best.unique_consecutive().tolist() if each] != labels
                total += 1
    return wrong / total


class Optimiser:
    """Muon for the matrices and convolutions, and AdamW for the rest."""

    def __init__(self, net):
        self.matrices = [layer.weight for layer in [*net.stem[2::2], *(each for block in net.blocks[1:-1] for each in (block.up, block.down))]]
        # Muon takes only matrices, so it is given each convolution as one, in the same memory.
        self.flat = [self.as_matrix(weight.data) for weight in self.matrices]
        others = [each for each in net.parameters() if all(each is not weight for weight in self.matrices)]
        self.parts = [torch.optim.Muon(self.flat, RATE, weight_decay=0.04, adjust_lr_fn='match_rms_adamw'),
                      torch.optim.AdamW(others, RATE, (0.9, 0.99), weight_decay=0.005, fused=True)]

    @staticmethod
    def as_matrix(weight):
        return weight.movedim(1, -1).view(len(weight), -1)

    def step(self, rate):
        for flat, weight in zip(self.flat, self.matrices):
            flat.grad = self.as_matrix(weight.grad)
        for part in self.parts:
            part.param_groups[0]['lr'] = rate
            part.step()


def train(work, rounds, decay_rounds):
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    net = Recogniser().to(memory_format=torch.channels_last)
    optimiser, first, steps, seconds = Optimiser(net), 0, 0, 0
    checkpoint = work / 'checkpoint.pt'
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved['net'])
        for part, state in zip(optimiser.parts, saved['optimiser']):
            part.load_state_dict(state)
        first, steps, seconds = saved['rounds'], saved['steps'], saved['seconds']
    icons = cached(work / 'icons.pickle', lambda: pictures.icons_in(work / 'data/icons'))
    textures = cached(work / 'textures.pickle', lambda: pictures.textures_in(work / 'data/photographs'))
    unseen = batches_of([(strip_of(ink.astype(np.float32)), labels) for ink, _, labels in shard(work, 1001, 'test')[::3]])
    for number in range(first, rounds):
        started, losses = time.process_time(), []
        batches = round_of(work, number, icons, textures)
        sampled = time.process_time()
        for index, batch in enumerate(batches):
            steps += 1
            loss = loss_of(net, *batch)
            net.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(net.parameters(), 1)
            optimiser.step(RATE * min(1, steps / WARM_UP, (rounds - number - index / len(batches)) / decay_rounds))
            losses.append(loss.item())
        spent = time.process_time() - started
        seconds += spent
        torch.save({'net': net.state_dict(), 'optimiser': [part.state_dict() for part in optimiser.parts],
                    'rounds': number + 1, 'steps': steps, 'seconds': seconds}, checkpoint.with_suffix('.part'))
        checkpoint.with_suffix('.part').rename(checkpoint)
        print(f'{time.strftime("%X")} round {number + 1}, step {steps}: loss {np.mean(losses):.4f}, unseen lines wrong '
              f'{wrong_share(net, unseen):.1%}, {spent:.0f} s of which sampling {sampled - started:.0f} s', flush=True)


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('work', type=Path)
    parser.add_argument('--rounds', type=int, required=True)
    parser.add_argument('--decay-rounds', type=int, required=True, help='over how many last rounds the rate falls to 0')
    train(**vars(parser.parse_args()))
