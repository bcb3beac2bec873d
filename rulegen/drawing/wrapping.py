"""Text in lines, for pictures."""

import re
import textwrap

from rulegen.language import Message, printable


def wrapped(text: Message | str, lang: str, width: int) -> list[str]:
    """A name that is longer than a line breaks after _ or -, if it has one."""
    plain = text.render(lang) if isinstance(text, Message) else printable(text)
    line = re.compile(rf".{{1,{width}}}$|.{{1,{width - 1}}}[_-]|.{{{width}}}")
    return textwrap.wrap(re.sub(r"\S+", lambda word: " ".join(line.findall(word[0])), plain), width)
