"""Tokens for Azure OpenAI and Foundry, from the one credential that the command line names."""

import os
from collections.abc import Callable

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.agents.hosts import host_of
from sluice.agents.setup import AzureCredential
from sluice.extras import extra
from sluice.navigation.excerpts import clip

_PRINCIPAL = ("AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET")


def token_source(name: AzureCredential, url: str) -> Callable[[], str]:
    """Never DefaultAzureCredential, which tries every identity that it can find."""
    with extra("azure"):
        from azure import identity
        from azure.core.credentials import TokenCredential
        from azure.core.exceptions import AzureError

    credential: TokenCredential
    if name == "cli":
        credential = identity.AzureCliCredential()
    elif name == "managed-identity":
        credential = identity.ManagedIdentityCredential(client_id=os.getenv("AZURE_CLIENT_ID"))
    elif missing := [variable for variable in _PRINCIPAL if not os.getenv(variable)]:
        raise BadInput(f"A service principal needs {', '.join(missing)} in the environment.")
    else:
        credential = identity.ClientSecretCredential(*(os.environ[name] for name in _PRINCIPAL))
    service = "ai" if host_of(url).endswith(".services.ai.azure.com") else "cognitiveservices"
    cached = identity.get_bearer_token_provider(credential, f"https://{service}.azure.com/.default")

    def token() -> str:
        try:
            return cached()
        except AzureError as error:
            raise EnvironmentFailed(f"Azure gave no token: {clip(error.message, 300)}") from None

    return token
