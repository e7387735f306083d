"""The peer of the slider benchmark: the dashboard's slider and two simple charts of a fixed size."""

import gc

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from mic_core.ui.slider import Link, Slider

# As the dashboard does. The peer would otherwise lose time to collecting garbage.
st.cache_resource(lambda: gc.freeze())()
st.set_page_config(layout="wide")
link = Link("", {"value": Slider("Value", 0.05, 0.95, 0.5, 0.01, "Moves both charts.")})
link.follow()
st.title("Bare page")
controls, *columns = st.columns([1, 2, 2])
with controls:
    link.sliders("value")
x = np.linspace(-3, 3, 100)
layout = {"height": 370, "xaxis": {"range": [-3, 3]}, "yaxis": {"range": [-1, 1]}}
for place, column in enumerate(columns):
    figure = go.Figure(go.Scatter(x=x, y=np.sin(link["value"] * x + place)), layout)
    column.plotly_chart(figure, key=f"chart {place}", config={"displayModeBar": False})
