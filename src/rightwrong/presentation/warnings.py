"""Collect the warnings to show beside a score, such as unscored rows or imbalanced classes."""

import math
from collections.abc import Iterator
from string import punctuation

import numpy as np

from rightwrong.analysis.sampling_text import percent_of
from rightwrong.dataset.conditions import parts_of
from rightwrong.dataset.dataset import ALL, VALIDATION, Dataset
from rightwrong.errors import ImportNotice, MergeNotice, Message, Notice, WayOut
from rightwrong.presentation.answers.counts import answer_notices
from rightwrong.presentation.baseline_text import baseline_notices
from rightwrong.presentation.policy.notices import policy_notices
from rightwrong.presentation.prior_text import verdict_notices
from rightwrong.reading.class_spelling import look_like_scores
from rightwrong.review.model.row_state import Status
from rightwrong.review.views.model_results import ReviewBias
from rightwrong.review.views.score import ReviewFileStatus, Score
from rightwrong.review.views.snapshot import Mark
from rightwrong.support.array_types import MISSING
from rightwrong.support.formatting import (
    amount,
    counted,
    fraction,
    listed,
    one_line,
    percent,
    quoted,
    renames_in_words,
    rows_or_weight,
)

_IMBALANCE = 4
_EXAMPLES = 3
_AUDIT_DRIFT = 0.05
"""A few exclusions after an audit began do not outdate it."""


def notices(score: Score) -> list[Notice]:
    """List every warning for a score. Those about the input come first, as they affect every metric."""
    return [
        *input_notices(score),
        *baseline_notices(score),
        *_rows(score),
        *answer_notices(score),
        *_classes(score),
        *policy_notices(score),
        *dispute_notices(score),
        *_review(score),
        *_audit(score),
        *verdict_notices(score),
        *_balance(score),
        *_scores(score),
    ]


def input_notices(score: Score) -> Iterator[Notice]:
    """Yield the warnings about the input and the review file, which hold in any scope."""
    if placed := score.saved.by_position:
        yield Notice(
            "decisions-by-position",
            f"Saved decisions on {counted(placed, 'row')} go by position alone. The predictions are new, and "
            "no other column would show if rows had moved within a class. Give the rows ids to be sure.",
        )
    for notice in score.dataset.notices:
        if isinstance(notice, ImportNotice) and notice.source in score.saved.imported:
            continue
        merges = notice.merges if isinstance(notice, MergeNotice) else ()
        if not merges or not all(score.classes.are_merged(*pair) for pair in merges):
            yield notice
    if score.saved.stale:
        yield Notice("stale-decisions", _set_aside(score.saved))


def _set_aside(saved: ReviewFileStatus) -> Message:
    causes = [f"{cause} ({counted(rows, 'row')})" for cause, rows in saved.causes]
    more = "; and others" if len(causes) > _EXAMPLES else ""
    why = f". The causes: {'; '.join(causes[:_EXAMPLES])}{more}"
    if len(causes) == 1:
        why = f"{': ' if saved.stale == 1 else '. For each, '}{saved.causes[0][0]}"
    said = (
        f"Saved decisions on {counted(saved.stale, 'row')} are set aside{why}. "
        "They are kept, and apply again once they fit."
    )
    if not saved.found_by_id:
        return Message(said)
    said, rows = f"{said} If the ids still name the same rows, ", counted(saved.found_by_id, "row")
    return Message(
        said,
        WayOut("trust_ids", True),
        f" applies them to {rows}.",
        window=f"{said}you can apply them to {rows}.",
    )


def _rows(score: Score) -> Iterator[Notice]:
    live_counts, rate = score.live_counts, score.rate
    if not live_counts.count():
        yield Notice("empty-scope", "No row is in this scope. Choose another split, or drop a condition.")
    for name, _, value in map(parts_of, score.idle_conditions):
        yield Notice(
            "where-unused",
            f"No row has {quoted(value)} in {quoted(name)}, so that condition leaves no row out.",
        )
    if rate.total and rate.accuracy is None:
        yield Notice(
            "weight-zero", "Every scored row in this scope has a weight of 0, so there is no accuracy."
        )
    if unlabelled := live_counts.marked(Mark.UNLABELLED):
        yield Notice("unlabelled", f"The figures leave out {counted(unlabelled, 'row')} without a label.")
    is_baseline = score.model is not None and score.model.is_baseline
    predicts = score.model is not None and (score.model.scores is not None or not is_baseline)
    if predicts and (unpredicted := live_counts.marked(Mark.UNPREDICTED)):
        strict = live_counts.strict_rate
        yield Notice(
            "unpredicted",
            f"The figures leave out {counted(unpredicted, 'row')} without a prediction. Counted as wrong, "
            f"{score.dataset.accuracy_name} would be {percent_of(strict)} "
            f"({fraction(strict.correct, strict.total)}).",
        )
    if score.split != ALL and (unsplit := score.everywhere.count(score.everywhere.splits == MISSING)):
        yield Notice(
            "no-split",
            Message(
                f"The figures leave out {counted(unsplit, 'row')} without a split. To count every row, use ",
                WayOut("split", ALL),
                ".",
            ),
        )
    if score.repeated_ids and not _ids_are_groups(score.dataset):
        column = score.dataset.stacked_by
        compare = WayOut("model_column", typed=" COLUMN")
        if column:
            button = f"Compare by {one_line(column, 30)}"
            compare = WayOut("model_column", column, typed=f" {quoted(column)}", button=button)
        yield Notice(
            "repeated-ids",
            Message(
                f"{score.repeated_ids:,} rows share an id with another row. If several models or runs are "
                "stacked in this file, compare them with ",
                compare,
                ", or pick one with ",
                WayOut("where", typed=" COLUMN=VALUE"),
                ".",
            ),
        )
    if score.dataset.stacked_by and score.dataset.repeated_ids is not None and score.saved.path:
        yield from _single_lines(score, score.dataset.stacked_by)
    if rate.total and not (rate.correct or score.counts.hits.any() or is_baseline or score.is_share):
        yield Notice(
            "none-right",
            "No row is right. The file may list only the errors, or labels and predictions may name the "
            "classes differently.",
        )


def _ids_are_groups(dataset: Dataset) -> bool:
    return dataset.group_column is not None and dataset.group_column == dataset.parts[0].id_column


def _single_lines(score: Score, column: str) -> Iterator[Notice]:
    """Warn that a correction in a file of stacked models reaches only one model's line."""
    changed = any(map(score.everywhere.having, (Status.RELABELLED, Status.EXCLUDED)))
    # A condition may hide the line that holds the decision.
    if changed or score.view.scope.conditions:
        yield Notice(
            "decisions-on-lines",
            Message(
                "Here a decision holds for one line, and not for the other lines of its id. One made while "
                "the models were compared is on the id's first line alone: to apply it to all, use ",
                WayOut("model_column", column, typed=f" {quoted(column)}", button="Compare them"),
                ".",
            ),
        )


def _classes(score: Score) -> Iterator[Notice]:
    classes, counts = score.classes, score.counts
    unseen = (counts.predicted > 0) & ~classes.expected
    if unseen.any():  # only then count the labels, which takes a pass over every distinct set
        unseen &= score.everywhere.label_counts == 0
    if unseen.any():
        names = [classes.names[code] for code in np.flatnonzero(unseen)]
        yield Notice(
            "unseen-class",
            Message(
                f"The model predicts {listed(names)} on {rows_or_weight(counts.predicted[unseen].sum())}, "
                "but that is never a label, so it counts as wrong. ",
                _advice_on_unseen(score, names),
            ),
        )
    if groups := classes.similar:
        more = f" (and {len(groups) - _EXAMPLES:,} more groups)" if len(groups) > _EXAMPLES else ""
        alike = "; ".join(map(listed, groups[:_EXAMPLES]))
        said = f"These look alike but count as different classes: {alike}{more}."
        if not all(name.isprintable() for group in groups for name in group):
            said += " Some hold characters that do not show."
        yield Notice(
            "similar-classes", Message(f"{said} Merge them in the window if they are one.", window=said)
        )
    if np.count_nonzero(counts.support) == 1 and math.isclose(counts.support.max(), counts.rate.total):
        name = quoted(classes.names[counts.support.argmax()])
        weighing = " with any weight" if score.dataset.weight_column else ""
        cause = (
            "Any other labels are on rows that are left out."
            if score.live_counts.marked(Mark.UNPREDICTED)
            else "The labels may be placeholders."
        )
        yield Notice("one-class", f"Every scored row{weighing} has the label {name}. {cause}")


def _advice_on_unseen(score: Score, names: list[str]) -> Message:
    """Name the option that fits what the predicted texts look like: scores, decorated classes or neither."""
    labels = {score.classes.names[code] for code in np.flatnonzero(score.everywhere.label_counts)}
    if look_like_scores(names, len(labels)):
        return Message("If these are scores, name their column with ", WayOut("probabilities"), " instead.")
    advice = Message("If it means “no answer”, give it to ", WayOut("na"), ".")
    words = {label.casefold() for label in labels if not label.isdigit()}  # -1 is no decorated 1
    for name in names:
        if (bare := name.strip(punctuation + " ")) != name and bare.casefold() in words:
            return Message(
                f"If {quoted(name)} means {quoted(bare)}, read such answers with ",
                WayOut("answers", typed=" regex:PATTERN"),
                ". ",
                advice,
            )
    return advice


def dispute_notices(score: Score) -> Iterator[Notice]:
    if score.disputed:
        stands = (
            "keeps its given label" if score.dataset.sets is None else "takes only the changes that all made"
        )
        yield Notice(
            "disputed",
            f"People differ on {counted(score.disputed, 'row')}. A disputed row {stands} "
            "until someone rules.",
        )


def _review(score: Score) -> Iterator[Notice]:
    if taken := score.labels_from_model:
        how = "set in bulk to what the model predicts, so those rows are right"
        if score.matched_sets:
            how = "moved in bulk towards what the model predicts, so its figures rise"
        yield Notice(
            "labels-from-model",
            f"{taken:,} labels were {how} by construction and the grade is withheld. Undo that, or check "
            "them one by one.",
        )
    if renamed := score.classes.renamed:
        yield Notice("classes-merged", f"Labels and predictions count {renames_in_words(renamed)}.")
    right, wrong = score.live_counts.checked_among(right=True), score.live_counts.checked_among(right=False)
    raised = (score.rate.accuracy or 0) > (score.live_counts.as_given(merged=True).accuracy or 0)
    if (
        raised
        and not score.is_share
        and right.accuracy is not None
        and right.accuracy < (wrong.accuracy or 0)
    ):
        is_audited = score.audit and score.audit.estimate
        advice = "Go by the blind audit's figure." if is_audited else "A blind audit gives a fair figure."
        advice = "Check right rows as well." if score.dataset.weight_column else advice
        of_wrong, of_right = percent(wrong.accuracy), percent(right.accuracy)
        if of_wrong == of_right:
            of_wrong, of_right = (f"{own.correct:,} in {own.total:,}" for own in (wrong, right))
        yield Notice(
            "only-wrong-checked",
            f"You have checked {of_wrong} of the wrong rows but {of_right} of the right ones. "
            f"Correcting wrong rows alone can only raise {score.dataset.accuracy_name}. {advice}",
        )
    if score.review_bias:
        yield Notice("review-favours-model", describe_review_bias(score.review_bias))


def describe_review_bias(review_bias: ReviewBias) -> str:
    ours, theirs = (fraction(rate.correct, rate.total) for rate in review_bias.checked)
    return (
        f"The corrections favour {quoted(review_bias.favoured)}: you checked {ours} mistakes that only it "
        f"makes, but {theirs} that only {quoted(review_bias.other)} makes. "
        f"Check the {counted(len(review_bias.unchecked), 'other row')} where they disagree."
    )


def _audit(score: Score) -> Iterator[Notice]:
    estimate = score.audit and score.audit.estimate
    if estimate and abs(score.rate.total - estimate.rows) > _AUDIT_DRIFT * estimate.rows:
        yield Notice(
            "audit-outdated",
            f"The blind audit is about the {counted(estimate.rows, 'row')} scored when it began, and now "
            f"there are {score.rate.total:,}. Begin another, with a new seed, to cover today's rows.",
        )


def _balance(score: Score) -> Iterator[Notice]:
    sizes = score.counts.support[score.counts.support > 0]
    # Classes of multi-label data nearly always differ in size, and macro F1 is always shown.
    if (
        len(sizes)
        and not (score.set_counts or score.is_unfair_sample)
        and sizes.max() >= _IMBALANCE * sizes.min()
    ):
        yield Notice(
            "imbalanced",
            f"The largest class has {rows_or_weight(sizes.max())} and the smallest {amount(sizes.min())}. "
            f"Balanced accuracy, {percent(score.figures.balanced_accuracy)}, weighs the classes equally.",
        )


def is_tuned_on_scored_rows(score: Score) -> bool:
    """Whether the classes' thresholds were tuned on rows that are in scope."""
    tuned = score.view.tuned_on
    return bool(tuned) and (tuned == score.split or ALL in (tuned, score.split))


def _scores(score: Score) -> Iterator[Notice]:
    if is_tuned_on_scored_rows(score):
        spare = VALIDATION in score.dataset.split_names and score.split not in (VALIDATION, ALL)
        advice = "Tune them on the validation split" if spare else "Score other rows with them"
        yield Notice(
            "thresholds-tuned",
            f"The thresholds were tuned on rows that are scored here, which flatters the figures. {advice} "
            "for fair ones.",
        )
    if score.view.top_k and score.model and score.model.scores is None:
        yield Notice("no-scores", "Top-k accuracy needs a score for each class, and this model gives none.")
    if score.ranking and score.ranking.rows != score.rate.total:
        figures = f"{'The lowest cost, ' if score.lowest_cost else ''}AP, AUC, log loss and top-k"
        yield Notice(
            "partly-scored",
            f"{figures} count the {counted(score.ranking.rows, 'labelled row')} with "
            f"scores, where accuracy counts {score.rate.total:,}.",
        )
