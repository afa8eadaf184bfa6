"""The English in which changes are proposed. None of it names an item of work."""

import re

from sluice.grounding.words import split, stem_set

SWAPS = tuple(
    re.compile(pattern, re.IGNORECASE)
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
        r"^(?!.*\bonly\b)(?P<new>.+?)(?:,| and) not (?P<old>.+)",
        r"\b(?:re-?use|use|recycle|crush) (?P<new>.+?)(?<!,) as (?P<old>(?!much|many|few).+)",
    )
)
"""Ways to say that `new` takes the place of `old`. The first that matches is taken."""

NAMINGS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:use|using|choose|specify|select|pick|(?:allow|permit|accept)(?!.* to )"
        r"|(?:go|opt) (?:for|with)|(?:switch|change) to) (?!the |it |them )(.+)",
        r"^(?:install|fit|lay|buy|order|provide|build|put in|place|rent|hire|sow|plant)"
        r" (?!the |it |them |out |back )(.+)",
        r"(?<!\d) (?:with|in|from) (?!the |an? |place|situ|one )(.+)",
    )
)
"""Where an order names the thing that it puts in."""
AFTER_A_NAME = re.compile(
    r"(?:[,;:] | \(| (?:where|wherever|when|if|because|since|so|which|that|to)\b"
    r"| (?:for|on|(?<!\d )in|at|under|along|behind|from|as|and \w+) (?:the|all|an?|each)\b).*",
    re.IGNORECASE,
)
PRONOUNS = frozenset(split("it them ones those"))
OMITS = re.compile(
    r"(?:omit|delete|drop|eliminate|skip|cancel|forgo|scrap|do without|dispense with|get rid of"
    r"|(?:leave|take) (?:\w+ ){0,4}?out)\b"
)
PARTLY = re.compile(r"\b(?:some|every|only|fewer|less|alternate|\d+)\b")

AFTER_A_VERB = frozenset(split("the a an only it them their its"))
OPENERS = {
    **dict.fromkeys(split("in on at for to from into onto along across around under"), "place"),
    **dict.fromkeys(split("over within inside between through near as beneath below"), "place"),
    **dict.fromkeys(split("where when wherever if unless because since after before"), "reason"),
    **dict.fromkeys(split("by so that which while until once during outside except"), "reason"),
    **dict.fromkeys(split("with behind beyond beside above away using per"), "reason"),
}
"""Words that start a new part of the sentence, and what such a part tells."""

REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\d)[ -]*(?:in\b\.?(?! the)|\")", " inch"),
        (r"\bfoot\b", "ft"),  # or it would share its stem with "footing"
        (r"\b(?:(?:do|go) without|(?:leave|take) out|dispense with|get rid of)\b", "omit"),
        (r"\b(?:cut (?:down|back)|save|economi[sz]e) on\b", "reduce"),
        (r"\b(?:to|and) (?:cut|lower|limit|avoid)\b|\bwithout\b|\band no\b(?!\.)", "and reduce"),
        (r"\bover-", "over"),
        (r"^(\w+ .+) off (?=the )", r"\1 from "),
        (r"\b(so|and) (?:that )?(.+) (?:is|are) (?:not needed|unnecessary)", r"\1 omit \2"),
        (r"\b(so|and) (?:that )?(.+) can be (?:\w+er|left out|\w+ed)$", r"\1 less \2"),
        (r"\b(less|fewer) to (?:be )?", r"\1 "),
        (r"\bcast[ -](?:in[ -](?:place|situ)|(?=iron))", ""),
        (r"\bso (?:that )?no\b", "so less"),
        (r"(?:^|(?<=and ))(?:do not|don['’]t|never|stop(?= \w+ing))\b", "omit"),
        # "Mill less of the road" asks for less milling.
        (
            rf"^(\w+)(?: off| out| up)? less of (.+?)(?= (?:{'|'.join(OPENERS)})\b|$)",
            r"reduce \2 \1",
        ),
        (r"\b(\w+)-(?:ins?|ons?|offs?|outs?|ups?)\b", r"\1"),
        (r"[,;:] (?=as |since |to )| [-–—] |[;:(]", " because "),
    )
)
"""Idioms, and the simpler words that say the same. They apply in order."""

LESS = frozenset(
    split(
        "less fewer smaller thinner shorter narrower shallower lighter cheaper simpler slimmer"
        " reduce shorten lessen minimize minimise decrease trim avoid save eliminate omit delete"
        " drop skip shrink downsize halve reducing avoiding eliminating omitting"
    )
)
MORE = stem_set("more higher extra additional increase maximize")
SECOND_HAND = stem_set("recycled reclaimed")
VERBS_OF_CHOICE = stem_set("use choose allow permit specify accept select pick")

QUALITIES = stem_set(
    "steel concrete asphalt hma plastic timber wood metal iron aluminum aluminium copper pvc hdpe"
    " gravel aggregate paint thermoplastic galvanized epoxy coated precast stainless weathering"
    " composite multi component preformed tape waterborne full partial double triple plain"
    " standard chain link"
)
"""What a thing is made of, or what kind it is."""

PLAIN = (
    MORE
    | VERBS_OF_CHOICE
    | stem_set(" ".join(LESS))
    | stem_set(
        """
        actually add ahead already alternative amount apart application apply area ask back better
        big bigger both broken build buy capacity change cheap cm combine condition consider
        construct contract contractor cost current cut damaged day deep deeper defer depth design
        down duration enough entire even every everywhere existing expensive extent failed far
        farther feet few find finish first fit five four frequency ft fully further get give go goes
        good half haul height highway hire hour inch install instead item job just keep kind larger
        lay layer lease leave length let level limit little long longer lower make many material
        meter mile minimum mm money month most move much narrow necessary need new number old one
        ones only open optimize option order part percent period place plan planned present price
        project propose provide put quantity raise rate really rebuild reconstruct redesign relax
        renew rent rental replace require rest retain reuse right road roadway run same scope season
        second set several share simplify single site six size slim sound space spacing spend spot
        still street stretch system take tall taller them thick thickness thin three time together
        total try two type unnecessary value volume waive week whole wide widen wider width work
        worn worst bad small low ordinary normal usual supply stand cheapest costly fancy extra
        seven eight nine ten eleven twelve fifteen twenty
        """
    )
)
"""Words for the change itself, for its measure, or for the works at large."""
PLAIN_GERUNDS = frozenset(split("standing existing spacing cutting being using"))
