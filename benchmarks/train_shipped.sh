#!/usr/bin/env bash
# Make every shipped model from the public data: benchmarks/train_shipped.sh DATA_FOLDER WORK_FOLDER
# Each model replaces the checkout's own before the next is trained, so install the checkout as editable.
# On two cores with bfloat16 this takes about three hours. Run it again to resume.
# The extractors and filters are today's, so the weights will differ a little from those in the package.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
data=$(cd "$1" && pwd)
mkdir -p "$2" && cd "$2"
ln -sfn "$data" data
# Keeping freed memory for the next step makes training on glibc about half again as fast.
export MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=8000000000

news="the texts stay their publishers' and have no open licence; docs/models.md credits each set."
# From the base models, through every step.
encoder=(--base distilbert/distilroberta-base --hold-out 0 --patience 0)
seq2seq=(--base facebook/bart-base --hold-out 0 --patience 0)

train() { # PACKAGE NAME COMMAND...
  local package=$1 name=$2
  shift 2
  [ -f "$name/README.md" ] || esr "$@" -o "$name"
  rm -rf "$checkout/$package/weights/$name" && cp -r "$name" "$checkout/$package/weights/"
}

facts() { # NAME SET/SPLIT FIRST,LAST OPTIONS...
  local name=$1 file=data/$2.jsonl.gz rows=$3
  shift 3
  [ -f "$name.jsonl" ] || gzip -dc "$file" | sed -n "${rows}p" | esr extract - "$@" -o "$name.jsonl"
}

train extractors parser train-parser "${encoder[@]}" data/ud_ewt/train.conllu.gz --validation data/ud_ewt/dev.conllu.gz \
  --terms "annotations CC BY-SA 4.0 (Silveira et al. 2014); the texts belong to their authors."
train extractors confidence train-confidence data/carb/dev.jsonl.gz \
  --terms "MIT (Bhardwaj, Aggarwal and Mausam 2019)."

facts google google_compression/train 1,7990
facts google_headlines google_compression/train '1,7990{/"headline"/!d};1,7990' --style headline --reference-field headline
facts reuters_a reuters_headlines/train 1,6000 --style headline
facts reuters_b reuters_headlines/train 6001,20000 --style headline
facts cnn_short cnn_short/train 1,1500
facts cnndm cnndm_cased/train 1,2222
facts scitldr scitldr/train 1,1000
facts xsum xsum/train 1,300
facts reddit_tifu reddit_tifu/train 1,200
facts google_validation google_compression/validation 1,500
facts reuters_validation reuters_headlines/validation 1,500 --style headline
facts cnndm_validation cnndm_cased/validation 1,200
head -n 2500 google_headlines.jsonl >google_headlines_a.jsonl
[ -f mail.jsonl ] || gzip -dc data/cnndm/train.jsonl.gz | grep -v cnn | esr extract - -o mail.jsonl
head -n 1000 cnn_short.jsonl >cnn_short_a.jsonl
tail -n 2022 cnndm.jsonl >cnndm_a.jsonl
head -n 700 google.jsonl >google_small.jsonl
head -n 500 reuters_a.jsonl >reuters_small.jsonl
head -n 40 cnn_short.jsonl >cnn_small.jsonl
validation=(--validation google_validation.jsonl --validation reuters_validation.jsonl)

train selector span train-selector --base google-t5/t5-small --hold-out 0 --patience 0 google.jsonl google_headlines_a.jsonl \
  reuters_a.jsonl cnn_short_a.jsonl cnndm_a.jsonl mail.jsonl scitldr.jsonl xsum.jsonl reddit_tifu.jsonl "${validation[@]}" \
  --epochs 1 --rate 3e-3 --batch-tokens 2000 --no-fit-length --terms "$news"
train rewriter bart train-rewriter "${seq2seq[@]}" google.jsonl google_headlines.jsonl reuters_a.jsonl reuters_b.jsonl \
  cnn_short.jsonl cnndm.jsonl "${validation[@]}" --epochs 2 --terms "$news"

# The paper's stages. Its rewriter learns from summaries alone, each with its own facts.
train selector pair train-selector "${encoder[@]}" google_small.jsonl reuters_small.jsonl cnn_small.jsonl --model pair \
  --validation google_validation.jsonl --epochs 1 --terms "$news"
facts compressions google_compression/train 1,2500 --text-field summary
facts headlines reuters_headlines/train 1,2500 --text-field summary --style headline
train rewriter facts-only train-rewriter "${seq2seq[@]}" compressions.jsonl headlines.jsonl --mode unpaired --epochs 1 \
  --batch-tokens 600 --terms "$news"

head -n 700 cnndm.jsonl >cnndm_part.jsonl
head -n 300 cnn_short.jsonl >cnn_short_part.jsonl
head -n 1200 reuters_a.jsonl >reuters_part.jsonl
head -n 400 google.jsonl >google_part.jsonl
head -n 200 xsum.jsonl >xsum_part.jsonl
train reranker entailment train-checker {cnndm,cnn_short,reuters,google,xsum}_part.jsonl \
  --base cross-encoder/nli-MiniLM2-L6-H768 --epochs 1 --hold-out 0.01 --batch-tokens 2000 --rate 4e-4 --terms "$news"

# The re-rankers. Each fit adds its tasks to those of the one before.
fit() { [ -f "$1/README.md" ] || esr train-reranker "${@:2}" --terms "$news" -o "$1"; }
pools() { [ -f "$1_pools.jsonl" ] && cat >/dev/null || esr "$2" - "${@:3}" --reranker first -o "$1_pools.jsonl"; }
shortest() { gzip -dc "data/$1/validation.jsonl.gz" | awk '{print length($0) "\t" $0}' | sort -sn -k1,1 | cut -f2- | sed -n "1,$2p"; }

head -n 400 google_validation.jsonl | pools google summarize
head -n 400 reuters_validation.jsonl | pools reuters summarize
head -n 120 cnndm_validation.jsonl | pools cnndm summarize
shortest cnndm_cased 60 | pools short summarize --candidates 6
{ shortest pool_bart_cnndm 15 && shortest pool_bart_xsum 45; } | pools bart rerank --check flag
head -q -n 200 google_validation.jsonl reuters_validation.jsonl | pools paper summarize --preset paper
{ head -q -n 100 google_pools.jsonl reuters_pools.jsonl && head -n 36 short_pools.jsonl; } >own_pools.jsonl

fit fast-1 data/pool_bart_{cnndm,xsum}/validation.jsonl.gz --task extractive --feature={rouge1,rouge2,precision,consensus,order}
fit fast-2 data/pool_bart_xsum/validation.jsonl.gz --task abstractive --feature consensus --target pool --start-from fast-1
fit fast-3 {google,reuters,cnndm,short}_pools.jsonl --start-from fast-2
train reranker fast train-reranker google_pools.jsonl --start-from fast-3 --terms "$news"
fit full-1 bart_pools.jsonl --task extractive --feature full
fit full-2 bart_pools.jsonl --task abstractive --feature full --target pool --start-from full-1
train reranker full train-reranker own_pools.jsonl --feature full --start-from full-2 --terms "$news"
train reranker summscore train-reranker paper_pools.jsonl --feature={rouge1,rouge2,precision,diversity,length} --terms "$news"
