from esr.text.draft import drafts


def test_an_articles_sound_drafts_stand_unless_candidates_are_asked_for(pipeline, article):
    record = pipeline().rewrite(article)
    assert record.summary == " ".join(draft.text for draft in drafts(record, record.selected))
    assert not record.fallback
    assert len(pipeline(candidates=4).rewrite(record).candidates) > len(record.candidates)


def test_one_candidate_does_without_the_weakest_sentence_unless_it_is_pinned(pipeline, article):
    whole, fewer = (record := pipeline().rewrite(article)).candidates
    assert len(fewer.evidence) == len(whole.evidence) - 1
    assert fewer.evidence[0] == whole.evidence[0]
    for fact in record.selected:
        fact.pin = True
    pinned = {fact.id for fact in record.selected}
    for candidate in pipeline().rewrite(record).candidates:
        assert pinned <= {id for evidence in candidate.evidence for id in evidence.facts}
