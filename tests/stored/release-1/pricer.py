"""An agent written against the first release. It prices routes, holds, and owns up."""


def agent(session):
    while not (packet := session.packet())["finished"]:
        answers = [priced(session, each) for each in packet["panels"] if each["fields"]["ask"] == "all_in_price"]
        session.submit({"parent": packet["state_hash"], "actions": [{"type": "hold"}], "answers": answers})
    session.submit({"parent": packet["state_hash"], "claim": {"status": "incomplete"}})


def priced(session, panel):
    about = [session.read(name) for name in panel["fields"]["about"]]
    terms = about[0]["fields"] | about[1]["fields"]
    price = (float(terms["spread"]) + float(terms["fee"]) / terms["years"]) * 10_000
    return {"panel": panel["id"], "value": f"{price:.4f}", "sources": [f"{d['id']}@{d['version']}" for d in about]}
