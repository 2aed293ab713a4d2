"""House rules, a sign-up that waits for approval, and a change of password, in real Chromium."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.page.contests import call, plan
from tests.page.visiting import MARKUP, NARROW, expect_alert, expect_to_fit, sign_in
from tests.support.services import running_arena

pytestmark = pytest.mark.slow

RULES = f"1. Пишите сами.\n\n2. {MARKUP}\n   https://club.example/{'long' * 30}"


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("club"), ["all"]) as running:
        yield running


def works(arena, name, password):
    return httpx.get(f"{arena.url_as(name, password)}/api/account", trust_env=False).is_success


def begin_change(arena, visit, **options):
    """Gives the page, her name, and her old and new passwords."""
    name, old = arena.add_account()
    page = sign_in(visit(**options), name, old)
    page.locator("[href$='?password']").click()
    return page, name, old, page.locator(".secret").inner_text()


def change(page, present, new):
    page.locator("[autocomplete=current-password]").fill(present)
    page.locator("[autocomplete=new-password]").fill(new)
    page.keyboard.press("Enter")


def test_a_newcomer_reads_the_house_rules_and_waits_for_approval(arena, visit):
    plan(arena, {"name": "m1"}, name="club", title="Кружок")
    call(arena, "PUT", "contest/house-rules?contest=club", json={"text": RULES})
    code = call(arena, "PUT", "contest/sign-up?contest=club", json={"approval": True})["code"]
    page = visit(f"sign-up/{code}", **NARROW)
    assert page.locator(".house-rules").inner_text() == RULES
    expect(page.locator("form")).to_contain_text("одобряет организатор")
    expect_to_fit(page)
    page.locator("[name=name]").fill("ada")
    page.locator("[name=full_name]").fill("Ада Перо")
    page.keyboard.press("Enter")
    expect(page.locator("#welcome h2")).to_have_text("Учётная запись ждёт одобрения")
    expect_to_fit(page)
    _, password, name, _ = page.locator("#welcome code").all_inner_texts()

    page.locator("#welcome a").click()
    sign_in(page, "ada", password.replace("-", " ").title())
    expect_alert(page, "Пароль верный, но учётная запись ещё ждёт")
    page.get_by_role("button", name="Показать").click()
    expect(page.locator("[name=password]")).to_have_attribute("type", "text")
    expect_to_fit(page)
    call(arena, "POST", "contest/applicants?contest=club", json={"names": [name], "approved": True})
    page.get_by_role("button", name="Войти").click()
    page.get_by_role("button", name="Вердикт и место").click()
    page.get_by_role("link", name="Регламент").click()
    expect(page.locator("h1")).to_have_text("Регламент")
    assert page.locator(".house-rules").inner_text() == RULES
    expect_to_fit(page)
    page.get_by_role("link", name="Кружок").click()
    expect(page.locator("#house-rules")).to_contain_text(MARKUP)
    expect(page.locator("#rulings")).to_have_count(0)
    expect_to_fit(page)


def test_a_password_changes_only_once_she_has_the_new_one(arena, visit):
    page, name, old, new = begin_change(arena, visit, **NARROW)
    expect_to_fit(page)
    page.get_by_label("Язык").select_option("English")
    expect(page.locator("#password h2")).to_have_text("Change password")
    expect(page.locator(".secret")).to_have_text(new)
    change(page, old, new[:-1])
    expect_alert(page, "must be the one shown above")
    change(page, "guess", new)
    expect_alert(page, "That is not your present password. Your password has not changed.")
    assert works(arena, name, old)

    change(page, old, new.replace("-", " ").title())
    expect(page.get_by_role("heading", name="Your password is changed")).to_be_focused()
    expect_to_fit(page)
    assert works(arena, name, new) and not works(arena, name, old)
    page.get_by_role("link", name="My bot →").click()
    expect(page.locator(".drop")).to_be_visible()
    page.go_back()
    expect(page.locator(".secret")).not_to_have_text(new)
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("[name=password]")).to_be_visible()
    assert page.context.cookies() == []


@pytest.mark.parametrize("arrives", [True, False])
def test_a_change_with_no_answer_is_settled_by_a_second_press(arena, visit, arrives):
    page, name, old, new = begin_change(arena, visit)

    def lose(route):
        if arrives and route.request.method == "PUT":
            # Not by `route.fetch`, which would give the browser its new cookie.
            asked = route.request
            httpx.put(asked.url, headers=asked.all_headers(), content=asked.post_data_buffer, trust_env=False)
        route.abort()

    page.route("**/api/**", lose)
    change(page, old, new)
    expect_alert(page, "keep both passwords")
    assert (works(arena, name, new), works(arena, name, old)) == (arrives, not arrives)
    page.unroute("**/api/**")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your password is changed")).to_be_visible()
    assert works(arena, name, new)
    page.get_by_role("link", name="My bot →").click()
    expect(page.locator(".drop")).to_be_visible()
