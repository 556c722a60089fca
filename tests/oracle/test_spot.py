"""The translator and the comparison agree with Spot."""
import csv
import os

import pytest

ATOMS = ["a", "b", "c", "d"]
PREDICATES = "--predicates=" + ",".join(ATOMS)


@pytest.mark.parametrize("seed, count, mode", [(1, 1500, PREDICATES), (2, 500, "")],
                         ids=["predicates", "promela"])
def test_claims_pass_ltlcross(spot, ltl_tool, output, random_formulas, tmp_path, seed, count, mode):
    """ltlcross takes each formula and its negation. Spot's own syntax keeps W, -> and <->."""
    formulas = random_formulas(seed, count, "4..20", ATOMS)
    # ltlcross prints `&` and `|`, and its parser of claims knows no `==`.
    translator = (f"{{spind}}\"$TOOL\" claim {mode} \"$(echo %f | sed 's/[&|]/&&/g')\" >%N")
    if not mode:
        formulas = [formula for formula in formulas if "<->" not in formula]
    output(spot / "ltlcross", "--products=0", "--stop-on-error", "--csv=results.csv", translator,
           f"{{spot}}{spot / 'ltl2tgba'} --low --any %f >%O", input="\n".join(formulas),
           cwd=tmp_path, env={**os.environ, "TOOL": str(ltl_tool)})
    with open(tmp_path / "results.csv", newline="") as results:
        statuses = [row["exit_status"] for row in csv.DictReader(results) if row["tool"] == "spind"]
    assert len(statuses) > len(formulas)
    assert set(statuses) == {"ok"}


def test_relations_agree_with_ltlfilt(spot, ltl_tool, output, random_formulas):
    answers = random_formulas(3, 250, "3..12", ATOMS[:2])
    numbered = "".join(f"{number},{answer}\n" for number, answer in enumerate(answers))
    names = {(True, True): "equivalent", (False, True): "weaker", (True, False): "stronger",
             (False, False): "incomparable"}
    seen = set()
    for reference in random_formulas(4, 20, "3..12", ATOMS[:2]):
        def matching(option):
            lines = output(spot / "ltlfilt", "-F", "-/2", f"{option}={reference}", "--format=%<",
                           input=numbered + f"-1,{reference}\n")
            return {int(line) for line in lines.split()}
        imply, implied = matching("--imply"), matching("--implied-by")
        wanted = [names[number in imply, number in implied] for number in range(len(answers))]
        pairs = [formula for answer in answers for formula in (answer, reference)]
        assert output(ltl_tool, "compare", PREDICATES, *pairs).split() == wanted, reference
        seen.update(wanted)
    assert seen == set(names.values())
