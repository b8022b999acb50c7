"""Describe the files, columns, join and decisions that a score rests on."""

from rightwrong.analysis.sampling_text import sampling_name
from rightwrong.dataset.column import Role
from rightwrong.dataset.conditions import parts_of, shown_operator
from rightwrong.dataset.dataset import ALL
from rightwrong.presentation.answers.counts import describe_counts
from rightwrong.presentation.baseline_text import learnt_from
from rightwrong.presentation.policy.report_lines import cost_text, costs_in_words
from rightwrong.reading.column_names import parse_name
from rightwrong.review.model.row_state import Status
from rightwrong.review.views.score import Score
from rightwrong.review.views.view import by_shown_name
from rightwrong.support.formatting import counted, listed, one_line, quoted


def scope_name(score: Score) -> str:
    conditions = [
        f"{one_line(name, 24)} {shown_operator(operator)} {one_line(value, 24)}"
        for name, operator, value in map(parts_of, score.view.scope.conditions)
    ]
    split = "all rows" if score.split == ALL else one_line(score.split, 24)
    return ", ".join(conditions if conditions and not score.dataset.split_names else [split, *conditions])


def scope_and_sampling(score: Score) -> str:
    """Name the scope, and any weights and groups, for the title over an accuracy."""
    return ", ".join(filter(None, [scope_name(score), sampling_name(score.dataset)]))


def model_on_data(score: Score) -> str:
    """Name the data file and, unless it is named after that file, the model."""
    data, model = score.dataset.parts[0].name, score.model
    is_named = model is not None and not data.startswith(f"{model.name}.")
    return f"{one_line(model.name)} on {one_line(data)}" if model and is_named else one_line(data)


def picture_caption(score: Score, of_model: bool) -> str:
    """Say what a plot is of, for a reader who sees nothing else. `of_model` is False for one of the data."""
    data = score.dataset.parts[0]
    caption = f"{model_on_data(score) if of_model else one_line(data.name)} ({scope_and_sampling(score)})"
    # "Yes" and "No" mean little without the question that they answer.
    if score.positive is not None and data.label_column and parse_name(data.label_column).unknown:
        caption = f"{one_line(data.label_column)}: {caption}"
    if of_model and score.threshold is not None and not score.view.class_thresholds:
        caption += f", at a threshold of {score.threshold:g}{_costs_sentence(score)}"
    return caption


def _costs_sentence(score: Score) -> str:
    """Give the costs that a threshold of two classes is judged by, to follow a caption. Empty without any."""
    if score.positive is None or score.by_policy.total_cost is None:
        return ""
    cost, yes, no = score.by_policy.costs.of_cell, score.positive, 1 - score.positive
    if len(score.classes.real) != 2 or cost(yes, yes) or cost(no, no):
        return f". Costs: {costs_in_words(score)}."
    return f". A miss costs {cost_text(cost(yes, no))}, and a false alarm {cost_text(cost(no, yes))}."


def split_column(score: Score) -> str | None:
    return next((column.name for column in score.dataset.columns if column.role is Role.SPLIT), None)


def roles(score: Score) -> list[tuple[str, str]]:
    """List a heading and a phrase for each choice made in reading: label, prediction, join and so on."""
    data, model = score.dataset.parts[0], score.model
    labels = (data.label_column,) if data.label_column else data.set_form.columns if data.set_form else ()
    found = [("Label", listed(labels, 2) if labels else "no column")]
    if voted := score.dataset.annotator_columns:
        found = [("Label", f"the majority of {listed(voted, 3)}")]
    if score.dataset.sets is not None:
        found.append(("Task", "multi-label, so each row has a set of classes"))
    if model is None:
        found.append(("Prediction", "none"))
    else:
        source = listed(model.class_columns or [model.column], 2) if model.column else "the highest score"
        if score.threshold is not None and score.positive is not None:
            source = (
                f"{quoted(score.classes.name(score.positive))} where its score is {score.threshold:g} or more"
            )
        elif score.threshold is not None:
            own = len(by_shown_name(score.view.class_thresholds, score.classes))
            source = f"each class whose score is {score.threshold:g} or more"
            source += (
                f", but {counted(own, 'class has its', 'classes have their')} own threshold" if own else ""
            )
        elif model.is_baseline:
            source = learnt_from(score.dataset)
        elif model.is_classifier and model.column:
            source = f"what {quoted(model.name)} returns"
        elif not model.column and not model.score_columns:
            source = "the classifier" if model.join is None else "its values"
        if model.name != model.column:
            found.append(("Model", one_line(model.name)))
        found.append(("Prediction", source))
        if score.answers:
            found.append(("Answers", describe_counts(score.answers)))
        if model.score_columns:
            found.append(("Scores", listed(model.score_columns, 2)))
        if model.join == "id":
            names = dict.fromkeys(quoted(name) for name in (data.id_column, model.id_column) if name)
            found.append(("Joined", f"by id, {' = '.join(names)}"))
        elif model.join:
            found.append(("Joined", "by position"))
    if data.id_column and (model is None or model.join != "id"):
        found.append(("Id", quoted(data.id_column)))
    if split := split_column(score):
        found.append(("Split", quoted(split)))
    named = ("Weight", score.dataset.weight_column), ("Group", score.dataset.group_column)
    found += [(heading, quoted(column)) for heading, column in named if column]
    return found


def decisions_summary(score: Score) -> str:
    """Count the decisions on the rows in scope, in words. Empty if there are none."""
    live_counts = score.live_counts
    counts = [
        f"{rows:,} {status.name.lower()}"
        for status in (Status.KEPT, Status.RELABELLED, Status.EXCLUDED)
        if (rows := live_counts.having(status))
    ]
    if score.saved.absorbed:
        counts.append(f"{counted(score.saved.absorbed, 'correction')} already in the data (absorbed)")
    return ", ".join(counts)
