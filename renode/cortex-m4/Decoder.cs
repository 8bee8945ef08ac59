// Sorts Thumb encodings into the kinds that the timing rules tell apart (ARMv7-M manual, A5 and A6).
using System.Linq;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public enum Kind {
        Unpriced, Simple, Load, Store, LoadMultiple, StoreMultiple, Branch, ConditionalBranch, CompareBranch,
        BranchRegister, Return, TableBranch, It, Vmov, Fpu, FpuAccumulate, FpuDivide, StatusRegister, Divide,
        Hint, Barrier, InstructionBarrier
    }

    public sealed class Instruction
    {
        public Kind Kind;
        public bool Wide;
        public bool Indexed;     // the address has a register offset
        public bool UsesFpu;
        public bool Conditional; // it has a condition of its own
        public int Words;        // moved by a VMOV
        public uint Writes;      // core registers, one bit each
        public uint WritesBack;  // the base register, if the instruction updates it
        public uint Addresses;   // the registers that form the address

        public bool UsesMemory => Addresses != 0 || Kind == Kind.Load; // a literal has no register
    }

    public static class Decoder
    {
        public const uint Sp = 1u << 13, Lr = 1u << 14, Pc = 1u << 15;

        public static Instruction Decode(uint encoding)
        {
            var wide = encoding > 0xFFFF;
            var form = (wide ? WideForms : NarrowForms).FirstOrDefault(candidate => candidate.Matches(encoding));
            var instruction = form?.Read(encoding) ?? new Instruction();
            instruction.Wide = wide;
            if (instruction.Kind == Kind.Simple && (instruction.Writes & Pc) != 0) {
                // A 16-bit MOV or ADD to PC branches. In 32 bits, that destination means "flags only".
                instruction.Kind = wide ? Kind.Simple : Kind.BranchRegister;
                instruction.Writes = 0;
            }
            return instruction;
        }

        // The first form that matches decides. In a pattern, 0 and 1 must match, and letters are fields:
        //   d, e  registers written      n  base register     m  offset register
        //   w     write-back, if set     l  list of registers written, from r0 up     p  PC in that list
        private static readonly Form[] NarrowForms = {
            new Form("00101... ........", Kind.Simple),                       // CMP immediate
            new Form("000..... .....ddd", Kind.Simple),                       // shift, ADD, SUB
            new Form("001..ddd ........", Kind.Simple),                       // MOV, ADD, SUB immediate
            new Form("01000010 00......", Kind.Simple),                       // TST
            new Form("01000010 1.......", Kind.Simple),                       // CMP, CMN
            new Form("010000.. .....ddd", Kind.Simple),                       // two-register operations
            new Form("01000101 ........", Kind.Simple),                       // CMP high registers
            new Form("01000111 01110000", Kind.Return),                       // BX LR
            new Form("01000111 0....000", Kind.BranchRegister),               // BX
            new Form("01000111 1....000", Kind.BranchRegister, writes: Lr),   // BLX
            new Form("010001.0 d....ddd", Kind.Simple),                       // ADD, MOV high registers
            new Form("01001ddd ........", Kind.Load),                         // LDR literal
            new Form("0101011m mmnnnddd", Kind.Load),                         // LDRSB register
            new Form("01010..m mmnnn...", Kind.Store),                        // STR, STRH, STRB register
            new Form("01011..m mmnnnddd", Kind.Load),                         // other loads, register
            new Form("011.0... ..nnn...", Kind.Store),                        // STR, STRB immediate
            new Form("011.1... ..nnnddd", Kind.Load),                         // LDR, LDRB immediate
            new Form("10000... ..nnn...", Kind.Store),                        // STRH immediate
            new Form("10001... ..nnnddd", Kind.Load),                         // LDRH immediate
            new Form("10010... ........", Kind.Store, addresses: Sp),         // STR from SP
            new Form("10011ddd ........", Kind.Load, addresses: Sp),          // LDR from SP
            new Form("1010.ddd ........", Kind.Simple),                       // ADR, ADD from SP
            new Form("10110000 ........", Kind.Simple, writes: Sp),           // ADD, SUB to SP
            new Form("1011.0.1 ........", Kind.CompareBranch),                // CBZ, CBNZ
            new Form("10110010 .....ddd", Kind.Simple),                       // extend
            new Form("1011010. ........", Kind.StoreMultiple, addresses: Sp, updates: true), // PUSH
            new Form("1011110p llllllll", Kind.LoadMultiple, addresses: Sp, updates: true),  // POP
            new Form("10111010 .....ddd", Kind.Simple),                       // REV, REV16, REVSH
            new Form("10111111 00000000", Kind.Simple),                       // NOP
            new Form("10111111 ....0000", Kind.Hint),
            new Form("10111111 ........", Kind.It),
            new Form("11000nnn ........", Kind.StoreMultiple, updates: true), // STM
            new Form("11001nnn llllllll", Kind.LoadMultiple, updates: true),  // LDM
            new Form("1101111. ........", Kind.Unpriced),                     // UDF, SVC
            new Form("1101.... ........", Kind.ConditionalBranch),
            new Form("11100... ........", Kind.Branch),
        };

        private static readonly Form[] WideForms = {
            new Form("1110100. .0w0nnnn ........ ........", Kind.StoreMultiple),  // STM, STMDB, PUSH
            new Form("1110100. .0w1nnnn plllllll llllllll", Kind.LoadMultiple),   // LDM, LDMDB, POP
            new Form("11101000 1101nnnn 11110000 000.mmmm", Kind.TableBranch),
            new Form("11101000 .10..... ........ ........", Kind.Unpriced),       // exclusive accesses
            new Form("1110100. .1w0nnnn ........ ........", Kind.StoreMultiple),  // STRD
            new Form("1110100. .1w1nnnn ddddeeee ........", Kind.LoadMultiple),   // LDRD
            new Form("1110101. ........ ....dddd ........", Kind.Simple),         // shifted register

            new Form("11101100 0100.... ....101. 00.1....", Kind.Vmov, words: 2), // to the FPU
            new Form("11101100 0101eeee dddd101. 00.1....", Kind.Vmov, words: 2), // from the FPU
            new Form("11101101 ..00nnnn ....1010 ........", Kind.Store),          // VSTR of a word
            new Form("11101101 ..01nnnn ....1010 ........", Kind.Load),           // VLDR of a word
            new Form("1110110. ..w0nnnn ....101. ........", Kind.StoreMultiple),  // VSTM, VPUSH, VSTR of two
            new Form("1110110. ..w1nnnn ....101. ........", Kind.LoadMultiple),   // VLDM, VPOP, VLDR of two
            new Form("11101110 111.0001 ....1010 ...1....", Kind.Fpu),            // VMSR, VMRS
            new Form("11101110 00.0.... ....101. .001....", Kind.Vmov, words: 1), // to the FPU
            new Form("11101110 00.1.... dddd101. .001....", Kind.Vmov, words: 1), // from the FPU
            new Form("11101110 0.0..... ....1010 ...0....", Kind.FpuAccumulate),  // VMLA and relatives
            new Form("11101110 1.00.... ....1010 ...0....", Kind.FpuDivide),      // VDIV
            new Form("11101110 1.110001 ....1010 11.0....", Kind.FpuDivide),      // VSQRT
            new Form("11101110 ..11.... ....1010 ...0....", Kind.Fpu),            // VADD, VSUB, one operand
            new Form("11101110 0.10.... ....1010 ...0....", Kind.Fpu),            // VMUL, VNMUL
            new Form("11101110 1....... ....1010 ...0....", Kind.FpuAccumulate),  // VFMA and relatives

            new Form("11110... ........ 0...dddd ........", Kind.Simple),         // immediate operand
            new Form("11110011 10101111 10000000 00000000", Kind.Simple),         // NOP
            new Form("11110011 1000.... 1000..00 00000000", Kind.StatusRegister), // MSR APSR
            new Form("11110011 11101111 1000dddd 00000000", Kind.StatusRegister), // MRS APSR
            new Form("11110011 10101111 10000000 ........", Kind.Hint),
            new Form("11110011 10111111 10001111 0110....", Kind.InstructionBarrier),
            new Form("11110011 10111111 10001111 0.......", Kind.Barrier),        // CLREX, DSB, DMB
            new Form("11110.11 1....... 10.0.... ........", Kind.Unpriced),       // system
            new Form("11110... ........ 10.0.... ........", Kind.ConditionalBranch),
            new Form("11110... ........ 10.1.... ........", Kind.Branch),
            new Form("11110... ........ 11.1.... ........", Kind.Branch, writes: Lr), // BL

            new Form("11111000 1..0nnnn ........ ........", Kind.Store),          // 12-bit offset
            new Form("11111000 0..0nnnn ....1..w ........", Kind.Store),          // 8-bit offset
            new Form("11111000 0..0nnnn ....0000 00..mmmm", Kind.Store),          // register offset
            new Form("1111100. .0.1.... 1111.... ........", Kind.Hint),           // PLD, PLI
            new Form("1111100. ...11111 dddd.... ........", Kind.Load),           // literal
            new Form("1111100. 1..1nnnn dddd.... ........", Kind.Load),           // 12-bit offset
            new Form("1111100. 0..1nnnn dddd1..w ........", Kind.Load),           // 8-bit offset
            new Form("1111100. 0..1nnnn dddd0000 00..mmmm", Kind.Load),           // register offset

            new Form("11111010 ........ 1111dddd ........", Kind.Simple),         // register operand, DSP
            new Form("11111011 0....... ....dddd ........", Kind.Simple),         // multiply, one result
            new Form("11111011 10.1.... 1111dddd 1111....", Kind.Divide),
            new Form("11111011 1....... ddddeeee ........", Kind.Simple),         // multiply, two results
        };

        private sealed class Form
        {
            public Form(string pattern, Kind kind, uint writes = 0, uint addresses = 0, bool updates = false, int words = 0)
            {
                this.pattern = pattern.Replace(" ", "");
                (this.kind, this.writes, this.addresses, this.updates, this.words) = (kind, writes, addresses, updates, words);
                foreach (var symbol in this.pattern) {
                    mask = mask << 1 | (symbol == '0' || symbol == '1' ? 1u : 0u);
                    match = match << 1 | (symbol == '1' ? 1u : 0u);
                }
            }

            public bool Matches(uint encoding) => (encoding & mask) == match;

            public Instruction Read(uint encoding)
            {
                var based = addresses | Register(encoding, 'n');
                return new Instruction {
                    Kind = kind,
                    Words = words,
                    Indexed = pattern.Contains('m'),
                    UsesFpu = (encoding & 0xFC000000) == 0xEC000000,
                    Conditional = kind == Kind.ConditionalBranch || kind == Kind.CompareBranch,
                    Addresses = based | Register(encoding, 'm'),
                    WritesBack = updates || Field(encoding, 'w') != 0 ? based : 0,
                    Writes = writes | Register(encoding, 'd') | Register(encoding, 'e') | Field(encoding, 'l') |
                             Field(encoding, 'p') * Pc,
                };
            }

            private uint Register(uint encoding, char letter) => pattern.Contains(letter) ? 1u << (int)Field(encoding, letter) : 0;

            private uint Field(uint encoding, char letter)
            {
                uint value = 0;
                for (var i = 0; i < pattern.Length; i++) {
                    if (pattern[i] == letter) {
                        value = value << 1 | (encoding >> (pattern.Length - 1 - i) & 1);
                    }
                }
                return value;
            }

            private readonly string pattern;
            private readonly Kind kind;
            private readonly uint mask, match, writes, addresses;
            private readonly bool updates;
            private readonly int words;
        }
    }
}
