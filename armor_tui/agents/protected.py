"""What self-protection guards besides armor's own files."""

from armor_tui.agents.registry import AGENTS
from armor_tui.workflow.protection.guarded import AgentFiles


def agent_files() -> AgentFiles:
    agents = AGENTS.values()
    return AgentFiles(
        files=tuple(file for agent in agents for file in (agent.hooks_file, agent.servers_file)),
        homes=tuple((agent.home_variable, agent.home) for agent in agents),
        usual_homes="|".join(rf"{agent.home_variable}=\S*/\.{agent.name}" for agent in agents),
        project_settings="|".join(rf"/\.{agent.name}/({agent.project_settings})$" for agent in agents),
        project_folders=tuple(f"/.{name}" for name in AGENTS),
        removals={agent.name: agent.removal for agent in agents},
    )
