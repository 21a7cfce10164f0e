-- Edits a kernel in Neovim, under the set-up that the manual gives. Prints a line for each check.
local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

local function problems()
  return vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })
end

local function request(method, pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern) > 0, 'the file has no ' .. pattern)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(client:request_sync(method, params, 60000).result, 'no result for ' .. method)
end

local function completes(pattern, label)
  local result = request('textDocument/completion', pattern)
  assert(vim.iter(result.items or result):any(function(item) return item.label == label end), 'no ' .. label)
end

vim.cmd.edit(arg[1])
wait_for('a diagnostic', function() return #problems() == 1 end)
local fault = problems()[1]
local underlined = vim.api.nvim_buf_get_text(0, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})[1]
assert(underlined == 'by_valu', 'underlined ' .. underlined)
io.write('diagnostic\n')

vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for('the fix', function() return #problems() == 0 end)
io.write('quick fix\n')

assert(request('textDocument/hover', [[\.size: 8]]).contents.value:find('bytes'))
io.write('hover\n')

completes([[\.value_kind: \zs]], 'dynamic_shared_pointer')
completes([[\.address_space: \zs]], 'constant')
io.write('completion\n')

vim.cmd.normal('o.is_const: true')
assert(vim.api.nvim_get_current_line() == '        .is_const: true', 'a new line is not indented with spaces')
io.write('indentation\n')

vim.fn.search('^blend:')
vim.lsp.buf.rename('mix')
wait_for('the rename', function() return vim.fn.search([[\.symbol: mix\.kd]]) > 0 end)
io.write('rename\n')
