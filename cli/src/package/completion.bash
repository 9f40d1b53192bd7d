# Completion for bash and zsh: source this file, with semiflow on the PATH.
eval "$(semiflow completion)"
