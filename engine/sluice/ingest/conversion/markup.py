"""Text that Markdown does not show: comments, and HTML that is styled to be unseen."""

import re

HIDING_STYLE = re.compile(
    r"""(?ix) (?<![\w-]) (?:
        display \s*:\s* none | visibility \s*:\s* (?:hidden|collapse) | mso-hide \s*:\s* all
      | (?:opacity|max-height) \s*:\s* 0(?:\.0\d*)? (?![\d.])
      | font-size \s*:\s* (?: 0(?:\.0\d*)? (?![\d.]) | [012]?(?:\.\d+)? p[xt] )
      | (?:left|top|text-indent) \s*:\s* -\d{3} | color \s*:\s* transparent )"""
)
WHITE_TEXT = re.compile(
    r"""(?ix) (?<![\w-]) color \s*[:=]["'\s]*
    (?: white | \#f{3}\b | \#(?:f[a-f]){3}\b | rgb\( (?:\s*25\d[\s,]*){3} \) )"""
)

_PIECE = re.compile(
    r"""(?msx) (?: ^[ ]{0,3}(?P<fence>`{3,}|~{3,}) .*? (?:^[ ]{0,3}(?P=fence)|\Z) | `[^`\n]+` )
    | <!-- (?P<comment>.*?) (?:-->|\Z)
    | ^[ ]{0,3} \[[^\[\]\n]*\]: [ ]* (?:\#|<>) [ ]+ ["'(] (?P<label>[^\n]*) ["')] [ ]*$
    | < (?P<end>/?) (?P<tag>[a-zA-Z]\w*+) (?P<attributes>[^<>]*) >"""
)
_HIDDEN = re.compile(r"\shidden(?:[\s=]|$)", re.IGNORECASE)
_UNSHOWN = ("script", "style", "template")
_EMPTY = ("br", "hr", "img", "input", "link", "meta")


def visible(text: str) -> tuple[str, list[str]]:
    """`text` without what is hidden, and each piece that was."""
    if "<" not in text and "]:" not in text:
        return text, []
    text = _with_mentions_shown(text)
    kept, hidden, at = [], [], 0
    while piece := _PIECE.search(text, at):
        kept.append(text[at : piece.start()])
        at = piece.end()
        if (said := piece["comment"]) is not None or (said := piece["label"]) is not None:
            hidden.append(said)
        elif piece["tag"] and not piece["end"] and _hides(piece["tag"], piece["attributes"]):
            at = _end_of(piece["tag"], text, at)
            hidden.append(re.sub("<[^<>]*>", " ", text[piece.end() : at]))
        else:
            kept.append(piece[0])
    return "".join(kept) + text[at:], hidden


def _with_mentions_shown(text: str) -> str:
    """A `<template>` in a sentence, which nothing closes, is a word and hides nothing."""
    lowered = text.lower()
    mentions = {f"<{tag}>" for tag in _UNSHOWN if f"</{tag}" not in lowered}

    def shown(piece: re.Match[str]) -> str:
        in_sentence = text[piece.start() - 1 : piece.start()] in (" ", "(", '"')
        return f"&lt;{piece[0][1:]}" if piece[0].lower() in mentions and in_sentence else piece[0]

    return _PIECE.sub(shown, text)


def _hides(tag: str, attributes: str) -> bool:
    white = WHITE_TEXT.search(attributes) and "background" not in attributes
    styled = white or HIDING_STYLE.search(attributes) or _HIDDEN.search(attributes)
    return tag.lower() in _UNSHOWN or bool(styled)


def _end_of(tag: str, text: str, start: int) -> int:
    """Where the element ends. One that is never closed hides all the rest."""
    if tag.lower() in _EMPTY:
        return start
    depth = 1
    for found in re.compile(rf"<(/?){tag}\b[^<>]*>", re.IGNORECASE).finditer(text, start):
        depth += -1 if found[1] else 1
        if not depth:
            return found.end()
    return len(text)
