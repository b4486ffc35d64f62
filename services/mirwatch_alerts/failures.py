"""Why a receiver could not be reached, in words that hold no address and no secret."""

import socket
import ssl


def cause(error: Exception) -> str:
    """To follow "The receiver"."""
    match error:
        case ssl.SSLCertVerificationError():
            return "has a certificate that cannot be verified"
        case ssl.SSLError():
            return "did not agree on an encrypted connection"
        case socket.gaierror():
            return "has a host name that cannot be found"
        case TimeoutError():
            return "did not answer in time"
        case ConnectionRefusedError():
            return "refused the connection"
    return "cannot be reached, or broke off the connection"
