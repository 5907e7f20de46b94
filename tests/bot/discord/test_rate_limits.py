"""Each member can run a command only so often."""


async def test_a_limit_holds_for_one_member_and_command_until_its_time_is_up(world):
    ana, ben = world.member("Ana"), world.member("Ben")
    replies = [(await ana.do("me location")).text for _ in range(11)]
    assert ["a lot at once" in text for text in replies] == [False] * 10 + [True]
    assert "Meet halfway" in (await ben.do("me location")).text
    assert "Your ratings" in (await ana.do("me list")).text
    world.env.backend.advance_clock(61)
    assert "Meet halfway" in (await ana.do("me location")).text
