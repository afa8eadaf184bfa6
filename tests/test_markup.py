from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sluice.markup import escape

PARSER = MarkdownIt().enable(["table", "strikethrough"])


@given(st.text("a1 .)#=+-*_`[]()<>!|~$&;\\\n", min_size=1).filter(str.strip))
def test_escaped_text_renders_as_itself_in_a_paragraph_and_in_a_cell(text):
    for source in (escape(text), f"| {escape(text)} |\n|---|"):
        (inline,) = (token for token in PARSER.parse(source) if token.type == "inline")
        assert [(part.type, part.content) for part in inline.children] == [
            ("text", " ".join(text.split()))
        ]
