"""Test records from outside the training records, and the checks that they really are."""

import numpy as np
import pandas as pd

from rulegen.errors import RulegenError
from rulegen.induction.draws import digests
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cases import Preparation
from rulegen.records.columns import columns_of
from rulegen.records.judging.keys import is_record_number, plain_keys
from rulegen.records.names import Names
from rulegen.records.patient import PatientReader
from rulegen.records.patients import read_cases, read_outcomes
from rulegen.records.recipe import Scale
from rulegen.schema import Cases
from rulegen.settings import Settings


def outside_cases(frame: pd.DataFrame, prepared: Preparation, settings: Settings) -> Cases:
    training, schema = prepared.cases, prepared.cases.schema
    reader, names = PatientReader(schema, prepared.recipe), [attribute.name for attribute in schema.attributes]
    frame = _of_new_patients(frame, prepared)
    held = read_cases(frame, reader, schema, names) if schema.classes else read_outcomes(frame, reader, settings, names)
    if held is None:
        raise RulegenError("The test records need a row for each case, with its {name}.", name=schema.target)
    _refuse_overlap(training, held)
    if training.outcomes is not None and held.outcomes is not None:
        scale = Scale(training.outcomes.min(), training.outcomes.max(), None)
        if scale.is_far_from(np.median(held.outcomes)):
            raise RulegenError(
                "{name} is on another scale in the test records. Give it in the same unit.", name=schema.target
            )
    for name, known, was_known in zip(names, held.known(), training.known(), strict=True):
        if known.mean() < was_known.mean() - 0.2:
            notices.warning(
                Message(
                    "{name} is blank or unreadable in {share:.0%} of the test cases.", name=name, share=1 - known.mean()
                )
            )
    return held


def _of_new_patients(frame: pd.DataFrame, prepared: Preparation) -> pd.DataFrame:
    """A key that never repeats may only number the rows of each file."""
    key, columns = prepared.patient_key, columns_of(frame)
    if key is None or not (is_record_number(key) or prepared.patients is not None):
        return frame
    if not (name := Names(columns).find(key.name)):
        return frame
    texts = plain_keys(columns[name])
    is_known = columns[name].spread(texts.isin(plain_keys(key)) & (texts != ""), False)
    said = Message(
        "{count} of the test records are of patients in the training records, by {name}",
        count=int(is_known.sum()),
        name=name,
    )
    if is_known.all():
        raise RulegenError("{said}. Test on other patients, or give --patient no if they are others.", said=said)
    if is_known.any():
        notices.warning(Message("{said}. They are left out.", said=said))
    return frame.iloc[np.flatnonzero(~is_known)]


def _refuse_overlap(training: Cases, held: Cases) -> None:
    """Test cases may equal training cases as often as those equal each other, and not much more."""
    learned, tested = digests(training), digests(held)
    known, repeats = np.unique(learned, return_inverse=True)
    sizes = np.bincount(repeats, training.sizes)
    chance, shared = (sizes[sizes > 1].sum() + 1) / (sizes.sum() + 2), int(np.isin(tested, known).sum())
    is_copy = np.array_equal(np.sort(tested), np.sort(learned))
    if is_copy or shared > len(held) * (chance + 0.1) + 3 * np.sqrt(len(held) * chance * (1 - chance)):
        raise RulegenError(
            "{shared} of the {count} test cases are training cases too, so the score would be too good. "
            "Test on other patients, or leave out --test.",
            shared=shared,
            count=len(held),
        )
