"""The class that the tests of reports grade."""

from courses import answer, exercise, grade


def model(owner, value):
    return f"/* by {owner} */\nbyte n;\nactive proctype P() {{\n    n = {value}\n}}\n"


def grade_class(daemon, folder, *args, **keys):
    """s001 is right, s002 is partly right, and s003 gets nothing. Each model names its owner."""
    test = {"name": "low", "formula": "[] (n < 2)", "expected": True}
    rubric = {"x.json": exercise(**keys), "count.pml": model("teacher", 1),
              "count.json": {"model": "count.pml", "tests": [test]}}
    students = {"s001/x.json": answer("[] (!a || <> b)"), "s001/count.pml": model("s001", 1),
                "s002/x.json": answer("a -> <> b"), "s002/count.pml": model("s002", 2),
                "s003/count.pml": model("s003", 3)}
    return grade(daemon, folder, rubric, students, *args)
