import gc

import pytest

from rightwrong.dataset.column import Role
from rightwrong.reading.assembly.assemble import assemble
from rightwrong.reading.checks.run_checks import run_checks
from rightwrong.reading.encoding.encode import encode_classes
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.joining.joined_part import join_predictions
from rightwrong.reading.pipeline import preview_roles, read_dataset
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.profiling.table_profile import profile_columns
from rightwrong.reading.request import Request
from rightwrong.reading.roles.assign import assign_roles
from rightwrong.reading.tables.inputs import read_tables
from rightwrong.reading.tables.table_reader import TableCache
from rightwrong.support.progress import Progress


@pytest.fixture
def joined_by_second_id(write):
    data = "id,doc_id,label,status,age\n1,x,a,pass,30\n2,y,b,fail,41\n3,z,b,pass,30\n"
    return Request(write("data.csv", data), (write("model.csv", "doc_id,prediction\nz,b\nx,a\ny,a\n"),))


def assigned(table):
    return {column.title: table.role(column) for column in table.columns if table.role(column)}


def test_later_stages_leave_earlier_values_as_they_were(joined_by_second_id):
    request, progress = joined_by_second_id, Progress()
    (profile,) = profile_columns(read_tables(request, TableCache(), progress))
    roles = assign_roles(profile, request, {}, [], None, progress)
    part = join_predictions(roles, request, 0, progress)
    encoding = encode_classes([part], request, {}, ScoreReader(progress))
    dataset = assemble([part], encoding, request, progress)
    run_checks([part], encoding, dataset, request)

    assert assigned(roles.data) == {"id": Role.ID, "label": Role.LABEL}
    assert assigned(part.roles.data) == {"doc_id": Role.ID, "label": Role.LABEL}
    assert [column.role for column in dataset.columns] == ["output", "id", "label", "output", "feature"]


def test_a_preview_keeps_the_roles_found_before_an_error(write):
    request, progress = (
        Request(write("data.csv", "id,label,pred_a,pred_b\n1,a,a,b\n2,b,b,b\n3,a,b,a\n")),
        Progress(),
    )
    (table,) = preview_roles(read_tables(request, TableCache(), progress), request, progress).values()
    assert assigned(table) == {"id": Role.ID, "label": Role.LABEL}


def test_profiles_are_freed_without_the_cycle_collector(joined_by_second_id):
    def profiles():
        return sum(type(found) is ColumnProfile for found in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = profiles()
        read_dataset(joined_by_second_id)
        assert profiles() == before
    finally:
        gc.enable()
