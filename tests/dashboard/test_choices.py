import pytest
from streamlit.testing.v1 import AppTest


@pytest.fixture
def app():
    def script():
        import streamlit as st

        from dashboard.widgets.choices import Choices

        choices = Choices("page", {"dim": "2"})

        def at_most_five(dim):
            choices.change(dim=min(dim, 5))

        st.number_input("Dimension", **choices.bind("dim", int(choices["dim"]), at_most_five))
        st.text(choices["dim"])

    return AppTest.from_function(script, default_timeout=90).run()


def shown(app):
    assert not app.run().exception
    return app.number_input[0].value, app.text[0].value


def test_a_change_counts_though_its_callback_never_ran(app):
    app.session_state["page-dim"] = 3
    assert shown(app) == (3, "3")


def test_the_url_moves_a_control_that_the_user_has_not(app):
    app.number_input[0].set_value(3)
    assert shown(app) == (3, "3")
    app.query_params["dim"] = "4"
    assert shown(app) == (4, "4")


def test_a_change_that_the_page_turns_down_is_undone(app):
    for _ in range(2):
        app.number_input[0].set_value(9)
        assert shown(app) == (5, "5")
