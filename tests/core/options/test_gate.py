from beamgauge.core.options.gate import Rule, Topic, ruling


def test_a_later_rule_wins_only_in_what_it_sets_and_may_take_a_tolerance_back():
    rules = [Rule(severity="warning", tolerance=0.1), Rule(feature="label", tolerance=0)]
    assert ruling(rules, Topic(["other"], "ANY")) == ("warning", 0.1)
    assert ruling(rules, Topic(["label"], "ANY")) == ("warning", 0)
