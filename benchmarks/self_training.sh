#!/bin/bash
# Two rounds of self-training on SAMSum dialogues, with a share of the labels paraphrased. Later options go to esr.
# Usage: benchmarks/self_training.sh SHARED FOLDER SHARE [OPTION...]
set -eu
data=$1/data/samsum folder=$2 share=$3
mkdir -p "$folder"
zcat "$data/train.jsonl.gz" | sed -n "1,${TRAIN:-400}p" >"$folder/train.jsonl"
zcat "$data/test.jsonl.gz" | sed -n "1,${TEST:-150}p" >"$folder/test.jsonl"
# The test dialogues are only reported on: self-training neither stops nor chooses by them.
esr self-train "$folder/train.jsonl" --validation "$folder/test.jsonl" -o "$folder/model" --rounds 2 \
  --paraphrase "$share" --candidates 10 --batch-tokens 2000 "${@:4}"
