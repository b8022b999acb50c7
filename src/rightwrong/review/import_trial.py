"""Try several imports in turn on a copy of a review, since each changes what the next would do."""

from dataclasses import replace

from rightwrong.review.review import Review
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.support.progress import Progress


def trial_copy(review: Review, progress: Progress) -> Review:
    """Copy a review into memory, where its steps reach no file. Any thread may call this."""
    contents, file = review.file.contents, ReviewFile(None)
    file.contents = replace(
        contents, records=contents.records.copy(), versions=dict(contents.versions), view=dict(contents.view)
    )
    trial = Review(review.dataset, file, progress, trust_ids=review.trusts_ids, reviewer=review.reviewer)
    trial.keys.defers = True  # its keys are never saved, so no file need be read for them
    return trial
