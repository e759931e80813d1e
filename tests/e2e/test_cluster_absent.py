"""A club with no cluster."""


def test_a_server_with_no_cluster_says_that_it_has_no_nodes(club):
    club.add_riders("Ana")
    assert "none is running" in club.refusal("nodes")
    club.serve()
    assert club.json("nodes") == []
    assert "without --nats" in club.run("nodes").stderr
    assert "without --nats" in club.refusal("nodes", "drain", "north")
