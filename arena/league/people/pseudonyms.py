"""Pseudonyms for the projector, which don't reveal students' names."""

import secrets
from collections.abc import Set

_LOOKS = """Amber Azure Bold Brisk Calm Cobalt Copper Coral Crimson Daring Deft Eager Emerald Fleet Frosty Gentle Golden
Hidden Indigo Jade Jolly Keen Lively Lucky Lunar Merry Misty Nimble Noble Polar Quiet Rapid Scarlet Silver Solar Steady
Stormy Sunny Swift Violet"""
_ANIMALS = """Alpaca Badger Beaver Bison Cheetah Condor Crane Dolphin Falcon Ferret Finch Fox Gazelle Gecko Heron Ibis
Iguana Jaguar Kestrel Koala Lemur Lynx Magpie Marten Narwhal Newt Ocelot Orca Osprey Otter Owl Panda Pelican Puffin
Raven Salmon Seal Tapir Toucan Wombat"""


def fresh(taken: Set[str]) -> str:
    names = [f"{look} {animal}" for look in _LOOKS.split() for animal in _ANIMALS.split()]
    return secrets.choice([name for name in names if name not in taken] or [f"Player {len(taken) + 1}"])
