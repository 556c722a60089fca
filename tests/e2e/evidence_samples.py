"""Evidence in the format of docs/evidence.md, for the tests of what draws it."""


def exchange(rounds=1):
    """A client sends a number and a server takes it, so many times; then it starts again."""
    steps = []
    for value in range(rounds):
        message = {"channel": "submit", "value": str(value)}
        steps.append({"process": 1, "file": "token.pml", "line": 3, "text": "submit!token",
                      "messages": [{"sent": True, **message}]})
        steps.append({"process": 0, "file": "token.pml", "line": 2, "text": "submit?seen",
                      "changes": {"seen": str(value)},
                      "messages": [{"sent": False, "from": len(steps) - 1, **message}]})
    return {"processes": [{"id": 0, "name": "Server"}, {"id": 1, "name": "Client"}],
            "initial": {"token": "7", "seen": "-1"}, "steps": steps, "cycle": 0,
            "ending": ["Server(0) waits at token.pml:2"]}


def stored_result(**evidence):
    """What `export` writes to result.json."""
    return {"task": "token", "test": "served", "status": "FAIL", "expected": True,
            "actual": False, "kind": "ltl", "detail": "it never ends", "evidence": evidence}
