"""ydf's dataspec of all rows of a folder: ydf_dataspec.py FOLDER OUTPUT

ydf's Python package computes a dataspec only on the way to loading the data. So this also loads the
data a second time, from the finished dataspec, and prints the seconds of that.
"""

import sys
import time
from pathlib import Path

from ydf.cc.ydf import VerticalDataset
from yggdrasil_decision_forests.dataset.data_spec_pb2 import DataSpecificationGuide

folder, output = map(Path, sys.argv[1:])
path = "tfrecord-nocompression:" + ",".join(map(str, sorted(folder.iterdir())))
dataset = VerticalDataset()
dataset.CreateFromPathWithDataSpecGuide(path, DataSpecificationGuide())
output.write_bytes(dataset.data_spec().SerializeToString())
start = time.perf_counter()
VerticalDataset().CreateFromPathWithDataSpec(path, dataset.data_spec())
print(time.perf_counter() - start)
