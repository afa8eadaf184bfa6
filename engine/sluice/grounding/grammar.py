"""The English in which changes are proposed. None of it names an item of work."""

import re

from sluice.grounding.words import split, stem_set

SWAPS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:instead of|rather than|in (?:place|lieu) of) (?P<old>.+?), (?P<new>.+)",
        r"^(?P<new>.+?),? (?:instead of|rather than|in (?:place|lieu) of|as an alternative to"
        r"|as a substitute for|to replace|in preference to) (?P<old>.+)",
        r"\b(?:replac|swap|exchang|substitut)\w* (?P<old>.+?) (?:with|by) (?P<new>.+)",
        r"^(?:choose|prefer|pick|favou?r) (?P<new>.+?) over (?P<old>.+)",
        r"\bsubstitut\w* (?P<new>.+?) for (?P<old>.+)",
        r"\b(?:swap|exchang|trad)\w* (?P<old>.+?) for (?P<new>.+)",
        r"^(?:switch|change|convert|go) (?P<both>.*?)\bfrom (?P<old>.+?) to (?P<new>.+)",
        r"^(?:switch|change|convert|downgrade) (?P<old>(?!to ).+?) to (?P<new>.+)",
        r"^(?P<new>.+?)(?:,| and) not (?P<old>.+)",
        r"\b(?:re-?use|use|recycle|crush) (?P<new>.+?)(?<!,) as (?P<old>(?!much|many|few).+)",
    )
)
"""Ways to say that `new` takes the place of `old`. The first that matches is taken."""

OPENERS = {
    **dict.fromkeys(split("in on at for to from into onto along across around under"), "place"),
    **dict.fromkeys(split("over within inside between through near as beneath below"), "place"),
    **dict.fromkeys(split("where when wherever if unless because since after before"), "reason"),
    **dict.fromkeys(split("by so that which while until once during outside except"), "reason"),
    **dict.fromkeys(split("with behind beyond beside above away using per"), "reason"),
}
"""Words that start a new part of the sentence, and what such a part tells."""

LESS = frozenset(
    split(
        "less fewer smaller thinner shorter narrower shallower lighter cheaper simpler slimmer"
        " reduce shorten lessen minimize minimise decrease trim avoid save eliminate omit delete"
        " drop skip shrink downsize halve reducing avoiding eliminating omitting"
    )
)
MORE = stem_set("more higher extra additional increase maximize")
VERBS_OF_CHOICE = stem_set("use choose allow permit specify accept select pick")

QUALITIES = stem_set(
    "steel concrete asphalt hma plastic timber wood metal iron aluminum copper pvc hdpe gravel aggregate"
    " paint thermoplastic galvanized epoxy coated cast precast stainless weathering composite"
    " multi component preformed tape waterborne full partial double triple plain standard"
)
"""What a thing is made of, or what kind it is."""

PLAIN = (
    MORE
    | VERBS_OF_CHOICE
    | stem_set(" ".join(LESS))
    | stem_set(
        """
        actually add already alternative broken damaged failed worn amount apart apply area ask back better big bigger both build buy change
        cheap combine condition consider construct contract contractor cost current cut defer
        design down enough entire even every everywhere existing expensive far farther few find
        finish first fit fully further get give go good half haul hire install instead item job just keep kind
        larger lay lease leave let level limit little longer lower make many minimum money most
        move much narrow necessary need new number old one ones only open optimize option order part
        place plan planned price project propose provide put quantity raise rate really redesign
        relax rent rental replace require retain reuse rest right run same scope second set several
        share simplify single site size slim sound spend spot still stretch take them thin three together total try
        two type unnecessary value waive whole widen work
        spacing space thickness thick deep deeper depth wide wider width long length height tall
        taller extent layer volume capacity frequency duration period application time hour day week month season
        inch feet ft meter mm cm mile percent road roadway highway street
        """
    )
)
"""Words for the change itself, for its measure, or for the works at large."""
