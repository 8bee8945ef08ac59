// STM32F4: RCC, PWR, the flash interface, GPIO, one USART, ADC1, IWDG and the ID register.
// It has no crystal, so that firmware which runs here runs whatever a board has fitted.
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Memory;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Stm32F4 : Chip, IHasFlash
    {
        public Stm32F4(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 1, transmitDepth: 1, OverrunFlag.ClearedByReading))
        {
        }

        public Flash Flash => flash;

        // A board's platform sets these where it differs from the STM32F401 Discovery.
        public MappedMemory FlashMemory { set => flash.Bytes = (uint)value.Size; }
        public int MaxMhz { get; set; } = 84; // 84, 100, 168 or 180, which also tells the regulator and the buses
        public int Usart { get; set; } = 2;
        public string TxPin { get; set; } = "PA2";
        public string RxPin { get; set; } = "PA3";
        public string NoisePin { get; set; } = "PA1";

        public Noise Noise { get; set; }

        protected override double CoreHz => Source == 2 ? VcoHz / (2 * Field(this[RccPllcfgr], 16, 2) + 2) : InternalHz;

        protected override bool CanReceive => UartOn && Bit(this[UsartCr1], 2) && PinIsUart(RxPin);

        protected override bool CanTransmit => UartOn && Bit(this[UsartCr1], 3) && PinIsUart(TxPin);

        protected override double Baud => (Usart is 1 or 6 ? Apb2Hz : Apb1Hz) / this[UsartBrr];

        protected override double ClockError => 0.01; // as trimmed in the factory, at 25 degrees

        protected override double WatchdogCycles =>
            this[IwdgKr] == WatchdogStart ? (this[IwdgRlr] + 1.0) * (4 << (int)this[IwdgPr]) / 32000 * CoreHz : 0;

        protected override uint ResetValue(uint address) => address switch {
            RccCr => 0x00000081,
            RccPllcfgr => 0x24003010,
            RccCsr => ResetCause switch { Cause.Power => 0x0E000000u, Cause.Watchdog => 0x24000000u, _ => 0x14000000u },
            Gpioa => 0xA8000000,
            IwdgRlr => 0xFFF,
            PwrCr => MaxMhz switch { 180 => 0xC000u, 168 => 0x4000u, _ => 0x8000u },
            _ => 0,
        };

        protected override uint Read(uint address) => !Clocked(address) ? 0 : address switch {
            RccCr => this[RccCr] | (this[RccCr] & 0x01000001) << 1, // an oscillator is ready once on
            RccCfgr => this[RccCfgr] & ~0xCu | Source << 2,
            _ when address == UsartSr => 0xC0u | (PollReceiver() ? 0x20u : 0) | (Overrun ? 0x08u : 0),
            _ when address == UsartDr => Receive(),
            PwrCsr => this[PwrCr] & OverDrive | (Bit(this[RccCr], 24) ? 1u << 14 : 0), // the scale is reached with the PLL on
            AdcSr => converter.Poll(Noise) ? 0x2u : 0,
            AdcDr => converter.TakeResult(),
            IdCode => EmulatorId,
            _ => this[address],
        };

        protected override void Write(uint address, uint value)
        {
            if (!Clocked(address)) {
                return;
            }
            switch (address) {
            case var _ when address == UsartDr:
                Transmit(value);
                break;
            case AdcCr2:
                ControlAdc(value);
                break;
            case IwdgKr:
                watchdogUnlocked = value == 0x5555;
                if (value == WatchdogStart) {
                    this[IwdgKr] = value;
                }
                if (value == WatchdogStart || value == 0xAAAA) {
                    FeedWatchdog();
                }
                break;
            case IwdgPr:
            case IwdgRlr:
                this[address] = watchdogUnlocked ? value : this[address];
                break;
            case RccPllcfgr:
                Require(!Bit(this[RccCr], 24), "the PLL is changed while it runs");
                this[address] = value;
                break;
            case PwrCr:
                Require(!Bit(this[RccCr], 24) || Field(value ^ this[PwrCr], 14, 2) == 0, "the voltage scale is changed while the PLL runs");
                Require(!Bit(value, 17) || Bit(this[PwrCr], 16), "over-drive is switched in before it is ready");
                this[address] = MaxMhz > 168 ? value : value & ~OverDrive;
                ApplyClocks();
                break;
            case RccCr:
            case RccCfgr:
            case FlashAcr:
                this[address] = address == RccCr ? value & ~0x02020002u : value;
                ApplyClocks();
                break;
            default:
                this[address] = value;
                break;
            }
        }

        private bool UartOn => Clocked(UsartSr) && Bit(this[UsartCr1], 13);

        private uint Source => Field(this[RccCfgr], 0, 2);

        private double PllInputHz => InternalHz / Field(this[RccPllcfgr], 0, 6);

        private double VcoHz => PllInputHz * Field(this[RccPllcfgr], 6, 9);

        private double Apb1Hz => Bit(this[RccCfgr], 12) ? CoreHz / (2 << (int)Field(this[RccCfgr], 10, 2)) : CoreHz;

        private double Apb2Hz => Bit(this[RccCfgr], 15) ? CoreHz / (2 << (int)Field(this[RccCfgr], 13, 2)) : CoreHz;

        // The fastest core that the regulator feeds as it is set.
        private int PoweredMhz => (MaxMhz, Field(this[PwrCr], 14, 2), (this[PwrCr] & OverDrive) == OverDrive) switch {
            (180, 3, true) => 180,
            (180, 3, false) or (180, 2, true) or (168, 1, _) => 168,
            (180, 2, false) or (168, 0, _) => 144,
            (180, _, _) => 120,
            (100, 3, _) => 100,
            (_, 2, _) => 84,
            _ => 60,
        };

        private int Apb1MaxMhz => MaxMhz switch { 100 => 50, 180 => 45, _ => 42 };

        private bool Clocked(uint address) => (address & ~0x3FFu) switch {
            var block when block == UsartSr => Bit(this[UsartWiring.Gates], UsartWiring.Gate),
            AdcSr => Bit(this[RccApb2enr], 8),
            PwrCr => Bit(this[RccApb1enr], 28),
            >= Gpioa and < GpioEnd => Bit(this[RccAhb1enr], (int)((address - Gpioa) / PortBytes)),
            _ => true,
        };

        private (uint Base, uint Gates, int Gate, uint Function) UsartWiring => Usart switch {
            1 => (0x40011000, RccApb2enr, 4, 7),
            2 => (0x40004400, RccApb1enr, 17, 7),
            3 => (0x40004800, RccApb1enr, 18, 7),
            6 => (0x40011400, RccApb2enr, 5, 8),
            _ => throw new System.ArgumentException($"there is no USART{Usart}"),
        };

        private uint UsartSr => UsartWiring.Base;
        private uint UsartDr => UsartSr + 0x4;
        private uint UsartBrr => UsartSr + 0x8;
        private uint UsartCr1 => UsartSr + 0xC;

        private static int Number(string pin) => int.Parse(pin[2..]);

        // The pin's bits in a register of its port, or in a pair of them.
        private uint PinField(string pin, uint register, int width)
        {
            var lowest = Number(pin) * width;
            return Field(this[Gpioa + (uint)(pin[1] - 'A') * PortBytes + register + (uint)lowest / 32 * 4], lowest % 32, width);
        }

        private bool PinIsUart(string pin) => PinField(pin, Moder, 2) == 2 && PinField(pin, Afr, 4) == UsartWiring.Function;

        // Only single, software-started, right-aligned 12-bit conversions are modelled.
        private void ControlAdc(uint control)
        {
            const uint on = 1, start = 1 << 30;
            var wasOn = this[AdcCr2] == on;
            this[AdcCr2] = control & ~start;
            adcPoweredAt = wasOn ? adcPoweredAt : Now;
            if ((control & start) == 0) {
                return;
            }
            var adcHz = Apb2Hz / (2 * Field(this[AdcCcr], 16, 2) + 2);
            Require(control == (on | start) && this[AdcCr1] == 0 && Field(this[AdcSqr1], 20, 4) == 0,
                    "the ADC is in a mode that this model does not follow");
            Require(wasOn && Now - adcPoweredAt >= 3e-6 * CoreHz, "the ADC is started within 3 us of power-up");
            Require(adcHz >= 0.6e6 && adcHz <= 36e6, "the ADC's clock is outside 0.6 to 36 MHz");
            Require(Field(this[AdcSqr3], 0, 5) == Number(NoisePin), $"the ADC reads another channel than the open pin, {NoisePin}");
            Require(PinField(NoisePin, Moder, 2) == 3 && PinField(NoisePin, Pupdr, 2) == 0,
                    $"{NoisePin} is not a floating analogue input");
            converter.Start();
        }

        private void ApplyClocks()
        {
            var access = this[FlashAcr];
            Require(!Bit(this[RccCr], 16) && !Bit(this[RccPllcfgr], 22) && Source != 1,
                    "the clock relies on a crystal, which may not be fitted");
            if (Bit(this[RccCr], 24)) {
                Require(PllInputHz >= 1e6 && PllInputHz <= 2e6, "the PLL's input is outside 1 to 2 MHz");
                Require(VcoHz >= 192e6 && VcoHz <= 432e6, "the VCO is outside 192 to 432 MHz");
            }
            Require(Source != 2 || Bit(this[RccCr], 24), "the core is switched to a PLL that is off");
            Require(!Bit(this[RccCfgr], 7), "the AHB is divided, which this model does not follow");
            Require(CoreHz <= MaxMhz * 1e6 && Apb1Hz <= Apb1MaxMhz * 1e6, $"the core is above {MaxMhz} MHz or APB1 above {Apb1MaxMhz} MHz");
            Require(Apb2Hz <= 2 * Apb1MaxMhz * 1e6, $"APB2 is above {2 * Apb1MaxMhz} MHz");
            Require(CoreHz <= PoweredMhz * 1e6, $"the regulator is set for no more than {PoweredMhz} MHz");
            Require(CoreHz <= 30e6 * (Field(access, 0, 4) + 1), "flash has too few wait states for the clock");
            flash.Configure(access);
        }

        private const double InternalHz = 16e6;
        private const uint WatchdogStart = 0xCCCC;
        private const uint IwdgKr = 0x40003000, IwdgPr = 0x40003004, IwdgRlr = 0x40003008;
        private const uint PwrCr = 0x40007000, PwrCsr = 0x40007004, OverDrive = 3u << 16;
        private const uint AdcSr = 0x40012000, AdcCr1 = 0x40012004, AdcCr2 = 0x40012008, AdcSqr1 = 0x4001202C;
        private const uint AdcSqr3 = 0x40012034, AdcDr = 0x4001204C, AdcCcr = 0x40012304;
        private const uint Gpioa = 0x40020000, GpioEnd = 0x40022400, PortBytes = 0x400, Moder = 0, Pupdr = 0xC, Afr = 0x20;
        private const uint RccCr = 0x40023800, RccPllcfgr = 0x40023804, RccCfgr = 0x40023808;
        private const uint RccAhb1enr = 0x40023830, RccApb1enr = 0x40023840, RccApb2enr = 0x40023844, RccCsr = 0x40023874;
        private const uint FlashAcr = 0x40023C00, IdCode = 0xE0042000;

        private readonly Stm32F4Flash flash = new Stm32F4Flash();
        private readonly NoisyConverter converter = new NoisyConverter(bits: 12);
        private long adcPoweredAt;
        private bool watchdogUnlocked;
    }

    // The name by which a platform file of version 0.1 knows the chip.
    public class Stm32F401 : Stm32F4
    {
        public Stm32F401(IMachine machine, Tap tap) : base(machine, tap) { }
    }
}
