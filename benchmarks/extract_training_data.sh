#!/usr/bin/env bash
# The facts of the shipped models' training and validation texts, as files in the current folder:
# benchmarks/extract_training_data.sh DATA_FOLDER [PROCESSES]
set -euo pipefail
data=$1 processes=${2:-1}

facts() { # NAME OPTIONS... with the rows on standard input
  local name=$1
  shift
  [ -f "$name.jsonl" ] && { cat >/dev/null; return; }
  mkdir -p "$name.parts" && cat >"$name.parts/rows"
  split -d -C 3M "$name.parts/rows" "$name.parts/rows."
  for part in "$name".parts/rows.[0-9][0-9]; do echo "$part" "$@" -o "$part.jsonl"; done >>jobs.txt
}
rows() { gzip -dc "$data/$1.jsonl.gz" | sed -n "${2:-1,\$}p"; }

: >jobs.txt
python "$(dirname "$0")/recase.py" "$data"/{cnndm,cnndm_cased,cnn_short,xsum}/train.jsonl.gz | facts recased
rows cnndm_cased/train | facts cnndm
rows reuters_headlines/train | facts reuters --style headline
rows xsum/train | facts xsum
rows cnn_short/train | facts cnn_short
rows google_compression/train | facts google
rows google_compression/train | grep '"headline"' | facts google_headlines --style headline --reference-field headline
rows scitldr/train '1001,$' | facts scitldr
rows reddit_tifu/train | facts reddit_tifu
rows cnndm_cased/validation | facts cnndm_validation
rows google_compression/validation | facts google_validation
rows reuters_headlines/validation 1,500 | facts reuters_validation --style headline

# A text that is refused leaves a record with its error, which training drops and counts.
xargs -r -L 1 -P "$processes" sh -c 'esr extract "$@" || [ $? = 1 ]' extract <jobs.txt
shopt -s nullglob
for parts in *.parts; do
  cat "$parts"/*.jsonl >"${parts%.parts}.jsonl" && rm -r "$parts"
done
head -n 20000 reuters.jsonl >reuters_part.jsonl
head -n 2500 recased.jsonl >recased_part.jsonl
