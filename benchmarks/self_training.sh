#!/bin/bash
# Two rounds of self-training of flan-t5-small on SAMSum, with a share of the labels paraphrased. Later options go to esr.
# Usage: benchmarks/self_training.sh SHARED FOLDER SHARE [OPTION...]
set -eu
data=$1/data/samsum folder=$2 share=$3
mkdir -p "$folder"
zcat "$data/train.jsonl.gz" | sed -n "1,${TRAIN:-120}p" >"$folder/train.jsonl"
zcat "$data/test.jsonl.gz" | sed -n "1,${TEST:-80}p" >"$folder/test.jsonl"
# The test dialogues are only reported on: self-training neither stops nor chooses by them.
esr self-train "$folder/train.jsonl" --validation "$folder/test.jsonl" -o "$folder/model" --rounds 2 \
  --paraphrase "$share" --candidates 8 --batch-tokens 1000 --base google/flan-t5-small \
  --paraphraser google/flan-t5-small "${@:4}"
