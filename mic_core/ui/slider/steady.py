"""Text that changes during a drag without moving what lies below it."""

import json

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def steady(name: str, longest: str) -> DeltaGenerator:
    """A place for one heading or paragraph, as tall as `longest` would be at the screen's width."""
    text = f".st-key-{name} :is(h3, p)"
    st.html(
        f"<style>{text} {{ display: flow-root; }} {text}::before {{ content: {json.dumps(longest, ensure_ascii=False)};"
        " float: left; width: 100%; margin-right: -100%; visibility: hidden; }</style>"
    )
    return st.container(key=name)
