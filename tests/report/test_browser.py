"""The report in a real browser. The `visit` fixture also fails each test on a console message or a request."""


def test_the_page_opens_offline_with_its_style_and_every_picture(visit):
    widths = visit.tab.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == 6
    assert all(widths)
    assert visit.tab.evaluate("getComputedStyle(document.body).marginTop") == "0px"


def test_the_policy_stops_a_script_and_a_picture_that_are_not_the_pages_own(visit, tmp_path):
    own = (tmp_path / "dot.svg").as_uri()
    blocked = visit.tab.evaluate(
        """address => new Promise(done => {
            const seen = [];
            addEventListener("securitypolicyviolation", e => seen.push(e.effectiveDirective) == 2 && done(seen));
            setTimeout(() => done(seen), 20000);
            document.body.append(Object.assign(document.createElement("script"), {textContent: "window.ran = 1"}));
            document.body.append(Object.assign(new Image(), {src: address}));
        })""",
        own,
    )
    assert sorted(blocked) == ["img-src", "script-src-elem"]
    visit.complaints[:] = [text for text in visit.complaints if "Content Security Policy" not in text]
    visit.requests[:] = [url for url in visit.requests if url != own]


def test_a_replay_steps_by_button_slider_and_keyboard(visit):
    replay = visit.tab.locator("#e1 .replay", has_text="A forfeit:")
    replay.locator("summary").click()

    def shown():
        return replay.locator(".round, .tally").all_inner_texts()

    assert replay.locator(".move").all_inner_texts() == ["rock", "paper"]
    assert replay.locator(".story").inner_text() == "Paper covers rock"
    assert shown() == ["0 rounds won", "1 round won", "Round 0"]
    for button, number in (("Back", 0), ("Next", 1), ("Last", 7), ("Next", 7), ("Back", 6), ("First", 0)):
        replay.get_by_role("button", name=button).click()
        assert shown()[2] == f"Round {number}"
    replay.get_by_role("slider").fill("3")
    assert shown() == ["0 rounds won", "4 rounds won", "Round 3"]
    for key, number in (("ArrowRight", 4), ("ArrowLeft", 3), ("End", 7), ("Home", 0), ("PageDown", 7)):
        replay.get_by_role("slider").press(key)
        assert shown()[2] == f"Round {number}"


def test_a_replay_draws_the_deal_and_leaves_it_out_of_the_story(visit):
    replay = visit.tab.locator("#e2 .replay").first
    call = replay.locator(".deal u").first.inner_text()
    assert replay.locator(".story").inner_text() == f"{call} comes first"
    assert replay.locator(".side[data-outcome='1'] .move").inner_text() == call


def test_hostile_names_and_errors_are_only_text(visit):
    names = visit.tab.locator("#e1-standings tbody th").all_inner_texts()
    assert set(names) == {"<script>alert(1)</script>", '_under "it\'s" $x^$', r"石头, 剪刀 \x1b[31m", "faulty"}
    fault = visit.tab.locator("#e1-faults samp").inner_text()
    assert fault == r"faulty.py, line 4: ValueError: </script><img src=x onerror=alert(2)> $x^$ 石头 \x1b[2J"
    assert visit.tab.locator("script:not([type='application/json']), [onerror]").count() == 1


def test_a_pair_can_be_looked_up_and_a_name_opens_its_profile(visit):
    lookup = visit.tab.locator("#e1 .lookup")
    for menu, name in zip(lookup.locator("select").all(), ("faulty", "alert"), strict=True):
        menu.select_option(menu.locator("option", has_text=name).inner_text())
    # Paper wins seven rounds, then forfeits the other 23.
    assert lookup.locator("output").inner_text().startswith("\N{MINUS SIGN}16.0 a match † (95% interval \N{MINUS SIGN}")
    visit.tab.locator("#e1-standings").get_by_role("link", name="faulty").click()
    assert "fix this first" in visit.tab.locator(".profile[open] summary").inner_text()


def test_nothing_spills_off_a_phones_screen(visit):
    visit.tab.set_viewport_size({"width": 360, "height": 700})
    visit.tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert visit.tab.evaluate("document.documentElement.scrollWidth") == 360
