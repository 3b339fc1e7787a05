// Talking to the server. A refusal becomes an Error with the server's reason.

export async function ask(route, query, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = query ? { method: "POST", headers, body: JSON.stringify(query) } : {};
  const response = await fetch(`api/${route}`, { ...request, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is wyb serve running?");
  });
  if (!response.ok) throw new Error((await response.text()) || `The server failed (${response.status}).`);
  return response.json();
}
