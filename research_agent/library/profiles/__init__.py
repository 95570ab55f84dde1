"""One profile for each document: its title, subject, standing and dates. Nothing else guesses these."""

from research_agent.library.profiles.profile import Profile, Profiles, Standing

__all__ = ["Profile", "Profiles", "Standing"]
