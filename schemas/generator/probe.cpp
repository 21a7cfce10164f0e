// Answers questions about LLVM 22's AMDGPU assembler, one line for each line of input. `src/llvm.rs` lists them.
// Usage: probe PROCESSOR FEATURES. `scripts/generate-instructions` exposes the private symbols below, and links this.
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCParsedAsmOperand.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include <csetjmp>
#include <csignal>
#include <iostream>
#include <sstream>
using namespace llvm;

// TableGen's MatchEntry and OperandMatchEntry. The script makes their arrays writable, and gives their sizes.
struct Row { uint16_t name, opcode, converter, features, classes[26]; };
struct ParserRow { uint16_t name; uint32_t positions; uint16_t operandClass, features; };
extern Row Rows0[] asm("_ZL11MatchTable0"), Rows1[] asm("_ZL11MatchTable1"), Rows2[] asm("_ZL11MatchTable2"),
    Rows3[] asm("_ZL11MatchTable3"), Rows4[] asm("_ZL11MatchTable4"), Rows5[] asm("_ZL11MatchTable5");
extern ParserRow ParserRows[] asm("_ZL17OperandMatchTable");
static const size_t RowBytes[] = {ROW_BYTES};
extern const char Names[] asm("_ZL13MnemonicTable");
extern const FeatureBitset Needs[] asm("_ZL14FeatureBitsets");
void applyAliases(StringRef &, const FeatureBitset &, unsigned) asm("applyAliases");
unsigned matchInstruction(MCTargetAsmParser *, const OperandVector &, MCInst &, uint64_t &, FeatureBitset &, bool,
                          unsigned variant) asm("matchInstruction");
unsigned vetoMatch(MCTargetAsmParser *, MCInst &) asm("vetoMatch");
namespace llvm::AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t, int16_t);
}
extern "C" void LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTargetMC(), LLVMInitializeAMDGPUAsmParser(),
    LLVMInitializeAMDGPUDisassembler();

static Row *const Variants[] = {Rows0, Rows1, Rows2, Rows3, Rows4, Rows5};
static MCInstrInfo *Opcodes;
static MCRegisterInfo *Registers;
static const MCSubtargetInfo *Subtarget;
static MCAsmParser *Parser;
static MCTargetAsmParser *Assembler;
static MCInstPrinter *Printer;
static MCCodeEmitter *Emitter;
static MCDisassembler *Disassembler;
static sigjmp_buf AfterCrash;

static StringRef nameAt(uint16_t offset) { return {Names + offset + 1, uint8_t(Names[offset])}; }

// The assembler may veto a match, to try another encoding of a dual instruction. Its vtable is copied without that.
static void disableVeto() {
  using Method = decltype(&vetoMatch);
  static Method methods[32];
  Method *&table = *reinterpret_cast<Method **>(Assembler);
  Method never = [](MCTargetAsmParser *, MCInst &) -> unsigned { return MCTargetAsmParser::Match_Success; };
  std::replace_copy(table, table + std::size(methods), methods, &vetoMatch, never);
  table = methods;
}

static void start(const char *processor, const char *features) {
  LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser(), LLVMInitializeAMDGPUDisassembler();
  static Triple triple("amdgcn-amd-amdhsa");
  static MCTargetOptions options;
  static SourceMgr sources;
  std::string error;
  auto *target = TargetRegistry::lookupTarget(triple, error);
  options.MCNoWarn = true;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), SMLoc());
  Opcodes = target->createMCInstrInfo();
  Registers = target->createMCRegInfo(triple);
  Subtarget = target->createMCSubtargetInfo(triple, processor, features);
  auto *syntax = target->createMCAsmInfo(*Registers, triple, options);
  auto *context = new MCContext(triple, syntax, Registers, Subtarget, &sources, &options);
  context->setObjectFileInfo(target->createMCObjectFileInfo(*context, false));
  auto *streamer = createNullStreamer(*context);
  target->createNullTargetStreamer(*streamer);
  Parser = createMCAsmParser(sources, *context, *streamer, *syntax);
  Assembler = target->createMCAsmParser(*Subtarget, *Parser, *Opcodes, options);
  Parser->setTargetParser(*Assembler);
  Assembler->onBeginOfFile();
  disableVeto();
  Subtarget = &Assembler->getSTI();
  Printer = target->createMCInstPrinter(triple, 0, *syntax, *Opcodes, *Registers);
  Emitter = target->createMCCodeEmitter(*Opcodes, *context);
  if (!Subtarget->checkFeatures("+southern-islands") && !Subtarget->checkFeatures("+sea-islands"))
    Disassembler = target->createMCDisassembler(*Subtarget, *context);
  for (int crash : {SIGSEGV, SIGILL, SIGTRAP, SIGBUS})
    signal(crash, [](int) { siglongjmp(AfterCrash, 1); });
}

enum Outcome { Unparsed, Unmatched, Matched };

// Parses and matches the rest of the question, with none of the checks that follow a match.
static Outcome match(StringRef mnemonic, std::istream &question, unsigned variant, MCInst &instruction) {
  static std::string text;
  std::getline(question, text);
  text += '\n';
  Parser->getLexer().setBuffer(text);
  Parser->Lex();
  SmallVector<std::unique_ptr<MCParsedAsmOperand>, 16> operands;
  ParseInstructionInfo info;
  Parser->clearPendingErrors();
  if (Assembler->parseInstruction(info, mnemonic, SMLoc(), operands) || Parser->hasPendingError())
    return Unparsed;
  uint64_t where;
  FeatureBitset missing;
  auto result = matchInstruction(Assembler, operands, instruction, where, missing, false, variant);
  return result == MCTargetAsmParser::Match_Success ? Matched : Unmatched;
}

// Classes have no names, and their tests are inlined. So `s_endpgm` is rewritten to take the classes in question.
static void answerClasses(std::istream &question, raw_ostream &answer) {
  static auto withName = [](auto *row, StringRef name) {
    std::vector<decltype(row)> rows;
    for (; rows.empty() || nameAt(row->name) == name; row++)
      if (nameAt(row->name) == name) rows.push_back(row);
    return rows;
  };
  static auto rows = withName(Rows0, "s_endpgm");
  static auto parserRows = withName(ParserRows, "s_endpgm");
  static Row bare = *withName(Rows0, "s_icache_inv")[0];
  Row row = {rows[0]->name, bare.opcode, bare.converter};
  uint16_t parser;
  question >> parser >> row.classes[0] >> row.classes[1];
  for (auto *each : rows) *each = row;
  for (auto *each : parserRows) *each = {row.name, parser != 0, parser, 0};
  MCInst instruction;
  answer << match("s_endpgm", question, 0, instruction);
}

static std::string print(const MCInst &instruction) {
  std::string text;
  raw_string_ostream stream(text);
  Printer->printInst(&instruction, 0, "", *Subtarget, stream);
  return StringRef(text).trim().str();
}

// The row takes the place of the first of its mnemonic, so that no other can shadow it.
static void answerAssemble(std::istream &question, raw_ostream &answer) {
  unsigned variant, index;
  question >> variant >> index;
  Row *row = Variants[variant] + index, *first = row;
  while (first != Variants[variant] && first[-1].name == row->name) first--;
  MCInst instruction;
  Row wanted = *row;
  std::swap(*first, *row);
  Outcome outcome = match(nameAt(wanted.name), question, variant, instruction);
  std::swap(*first, *row);
  if (outcome != Matched || instruction.getOpcode() != wanted.opcode) return;
  SmallString<32> bytes;
  SmallVector<MCFixup> fixups;
  Emitter->encodeInstruction(instruction, bytes, fixups, *Subtarget);
  answer << toHex(bytes);
  for (auto &operand : instruction)
    if (operand.isReg()) answer << ' ' << (operand.getReg() ? Registers->getName(operand.getReg()) : "none");
    else answer << ' ' << (operand.isImm() ? operand.getImm() : 0);
}

static void answerDisassemble(std::istream &question, raw_ostream &answer) {
  std::string hex;
  question >> hex;
  std::string bytes = fromHex(hex);
  MCInst instruction;
  uint64_t size;
  if (Disassembler->getInstruction(instruction, size, arrayRefFromStringRef(bytes), 0, nulls()) != MCDisassembler::Fail)
    answer << size << ' ' << print(instruction);
}

static void answerRows(raw_ostream &answer) {
  for (unsigned variant = 0; variant < 6; variant++)
    for (unsigned index = 0; index < RowBytes[variant] / sizeof(Row); index++) {
      Row &row = Variants[variant][index];
      if ((Needs[row.features] & ~Assembler->getAvailableFeatures()).any()) continue;
      answer << variant << ' ' << index << ' ' << nameAt(row.name) << ' ' << row.opcode;
      for (auto operandClass : row.classes)
        if (operandClass) answer << ' ' << operandClass;
      answer << ';';
    }
}

static void answerOpcodes(raw_ostream &answer) {
  for (unsigned opcode = 0; opcode < Opcodes->getNumOpcodes(); opcode++) {
    auto &it = Opcodes->get(opcode);
    answer << Opcodes->getName(opcode) << ' ' << it.getSize() << ' ' << it.getNumDefs() << ' ' << it.TSFlags << ' '
           << (it.mayLoad() | it.mayStore() << 1 | it.isBranch() << 2 | it.isCall() << 3 | it.isBarrier() << 4) << '|';
    for (auto used : it.implicit_uses()) answer << Registers->getName(used) << ' ';
    answer << '|';
    for (auto used : it.implicit_defs()) answer << Registers->getName(used) << ' ';
    for (unsigned index = 0; index < it.getNumOperands(); index++)
      answer << '|' << int(AMDGPU::getOperandIdxName(opcode, index)) << ' ' << int(it.operands()[index].OperandType)
             << ' ' << it.getOperandConstraint(index, MCOI::TIED_TO);
    answer << ';';
  }
}

static void answerPrint(std::istream &question, raw_ostream &answer) {
  unsigned opcode;
  question >> opcode;
  MCInst instruction;
  instruction.setOpcode(opcode);
  for (unsigned count = Opcodes->get(opcode).getNumOperands(); count--;) instruction.addOperand(MCOperand::createImm(0));
  answer << print(instruction);
}

// As in the assembler, the aliases of the first variant apply, and then those of the variant that is tried.
static void answerAlias(std::istream &question, raw_ostream &answer, const FeatureBitset &features) {
  std::string name;
  question >> name;
  for (unsigned variant = 0; variant < 6; variant++) {
    StringRef target = name;
    applyAliases(target, features, 0);
    applyAliases(target, features, variant);
    if (target != name) answer << target << ' ';
  }
}

static void answerOne(std::istream &question, raw_ostream &answer) {
  std::string verb;
  question >> verb;
  if (verb == "classes") answerClasses(question, answer);
  else if (verb == "assemble") answerAssemble(question, answer);
  else if (verb == "disassemble") answerDisassemble(question, answer);
  else if (verb == "rows") answerRows(answer);
  else if (verb == "opcodes") answerOpcodes(answer);
  else if (verb == "print") answerPrint(question, answer);
  else if (verb == "alias") answerAlias(question, answer, Assembler->getAvailableFeatures());
  else if (verb == "alias-anywhere") answerAlias(question, answer, ~FeatureBitset());
  else if (verb == "features")
    for (auto &feature : Subtarget->getEnabledProcessorFeatures()) answer << feature.Key << ' ';
  else if (verb == "processors")
    for (auto &processor : Subtarget->getAllProcessorDescriptions()) answer << processor.Key << ' ';
}

int main(int, char **arguments) {
  start(arguments[1], arguments[2]);
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line); outs() << '\n') {
    std::istringstream question(line);
    // The printer and the disassembler crash on some operands. That leaves the answer empty.
    if (!sigsetjmp(AfterCrash, 0)) answerOne(question, outs());
    else { sigset_t none; sigemptyset(&none); sigprocmask(SIG_SETMASK, &none, nullptr); }
  }
}
