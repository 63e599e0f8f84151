// Installed by sessionloop. It passes OpenCode's events to `sessionloop hook opencode EVENT`, which decides
// everything. Where that program is missing or fails, this plugin does nothing.
import { execFile } from "node:child_process"
import { rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"

const SECONDS_ALLOWED = { start: 20, prompt: 10, stop: 20, shell: 180, edit: 10, compact: 60, end: 20 }
const EDIT_TOOLS = ["edit", "multiedit", "write", "apply_patch"]
// With an install for the user and one for the project, OpenCode loads two copies. The first serves the folder.
const servedFolders = (globalThis[Symbol.for("sessionloop.servedFolders")] ??= new Set())

function runHook(event, payload) {
  return new Promise((resolve) => {
    const options = { timeout: SECONDS_ALLOWED[event] * 1000, windowsHide: true }
    const child = execFile("sessionloop", ["hook", "opencode", event], options, (_, stdout) => resolve(stdout))
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

export const Sessionloop = async ({ client, directory }) => {
  if (servedFolders.has(directory)) return {}
  servedFolders.add(directory)
  // The conversations that the user has written in, by id. A subagent's is not among them.
  const sessions = new Map()
  const ask = (event, id, details) => runHook(event, { cwd: directory, session_id: id, ...details })

  async function openSession(id) {
    if (sessions.has(id)) return sessions.get(id)
    const { data } = await client.session.get({ path: { id } })
    if (data?.parentID) return undefined
    sessions.set(id, { start: ask("start", id, { source: "startup" }) })
    return sessions.get(id)
  }

  // OpenCode keeps conversations in a database, so the hook gets a copy that lasts as long as the call.
  async function askWithTranscript(event, id) {
    const path = join(tmpdir(), `sessionloop-${id}.jsonl`)
    try {
      const { data } = await client.session.messages({ path: { id } })
      const lines = data.map((message) => JSON.stringify(message) + "\n")
      await rm(path, { force: true })
      await writeFile(path, lines.join(""), { flag: "wx", mode: 0o600 })
      await ask(event, id, { transcript_path: path })
    } catch {
      await ask(event, id)
    }
    await rm(path, { force: true }).catch(() => {})
  }

  // A plugin cannot keep a turn from ending. It can start another, with the agent and model that the user chose.
  async function checkStop(id, session) {
    if (!session.isInTurn) return
    session.isInTurn = false
    const { reason } = await ask("stop", id)
    if (!reason) return
    const body = { ...session.choices, parts: [{ type: "text", text: reason, synthetic: true }] }
    await client.session.promptAsync({ path: { id }, body }).catch(() => {})
  }

  return {
    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      if (parts.every((part) => part.synthetic)) return
      const session = await openSession(id)
      if (!session) return
      await session.start
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      session.prompt = await ask("prompt", id, { prompt: typed.map((part) => part.text).join("\n") })
      session.choices = { agent: message.agent, model: message.model }
      session.isInTurn = true
    },

    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      const session = sessions.get(id)
      for (const answer of [await session?.start, session?.prompt]) {
        const context = answer?.hookSpecificOutput?.additionalContext
        if (context) system.push(context)
      }
    },

    "tool.execute.before": async ({ tool, sessionID: id }, { args }) => {
      if (tool !== "bash") return
      const answer = await ask("shell", id, { tool_input: { command: args.command, workdir: args.workdir } })
      const reason = answer.hookSpecificOutput?.permissionDecisionReason
      if (reason) throw new Error(reason)
    },

    "tool.execute.after": async ({ tool, sessionID: id, args }, result) => {
      if (!EDIT_TOOLS.includes(tool)) return
      const answer = await ask("edit", id, { tool_input: { file_path: args?.filePath, command: args?.patchText } })
      const context = answer.hookSpecificOutput?.additionalContext
      if (context) result.output += `\n\n${context}`
    },

    "experimental.session.compacting": async ({ sessionID: id }) => {
      const session = await openSession(id)
      if (!session) return
      await askWithTranscript("compact", id)
      session.start = ask("start", id, { source: "compact" })
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.deleted") sessions.delete(properties.info.id)
      const session = sessions.get(properties?.sessionID)
      if (!session) return
      // A user who interrupts a turn does not want another.
      if (type === "session.error" && properties.error?.name === "MessageAbortedError") session.isInTurn = false
      if (type === "session.idle") await checkStop(properties.sessionID, session)
    },

    dispose: async () => {
      servedFolders.delete(directory)
      await Promise.all([...sessions.keys()].map((id) => askWithTranscript("end", id)))
    },
  }
}
