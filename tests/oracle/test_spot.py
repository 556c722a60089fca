"""The translator and the comparison agree with Spot."""
import csv
import itertools
import os

import pytest

ATOMS = ["a", "b", "c", "d"]
PREDICATES = "--predicates=" + ",".join(ATOMS)


@pytest.mark.parametrize("seed, count, mode", [(1, 1000, PREDICATES), (2, 400, "")],
                         ids=["predicates", "promela"])
def test_claims_pass_ltlcross(spot, ltl_tool, output, random_formulas, tmp_path, seed, count, mode):
    """ltlcross takes each formula and its negation. In Spot's own syntax they keep their W, but
    && and || are single signs."""
    formulas = random_formulas(seed, count, "4..20", ATOMS)
    translator = f"""{{spind}}"$TOOL" claim {mode} "$(echo %f | sed 's/[&|]/&&/g')" >%N"""
    if not mode:  # there `<->` becomes `==`, which Spot's parser of claims does not know
        formulas = [formula for formula in formulas if "<->" not in formula]
    output(spot / "ltlcross", "--products=0", "--stop-on-error", "--csv=results.csv", translator,
           f"{{spot}}{spot / 'ltl2tgba'} --low --any %f >%O", input="\n".join(formulas),
           cwd=tmp_path, env={**os.environ, "TOOL": str(ltl_tool)})
    with open(tmp_path / "results.csv", newline="") as results:
        statuses = [row["exit_status"] for row in csv.DictReader(results) if row["tool"] == "spind"]
    assert len(statuses) > len(formulas)
    assert set(statuses) == {"ok"}


def test_relations_agree_with_ltlfilt(spot, ltl_tool, output, random_formulas):
    pairs = list(itertools.product(random_formulas(3, 100, "3..12", ATOMS[:2]),
                                   random_formulas(4, 40, "3..12", ATOMS[:2])))

    def implications(premises_and_conclusions):
        """Whether each holds. The spare atom keeps ltlfilt from meeting a bare constant, on
        which its containment tests are unreliable."""
        lines = [f"(({premise}) && !({conclusion})) || spare"
                 for premise, conclusion in premises_and_conclusions]
        valid = set(output(spot / "ltlfilt", "--equivalent-to=spare", "--format=%L",
                           input="\n".join(lines)).split())
        return [str(number + 1) in valid for number in range(len(lines))]

    names = {(True, True): "equivalent", (False, True): "weaker", (True, False): "stronger",
             (False, False): "incomparable"}
    wanted = [names[both] for both in zip(implications(pairs),
                                          implications(pair[::-1] for pair in pairs))]
    found = output(ltl_tool, "compare", PREDICATES, *itertools.chain(*pairs)).split()
    assert list(zip(pairs, found)) == list(zip(pairs, wanted))
    assert set(wanted) == set(names.values())
