// Takes beats from the outputs of a centrally set fabric, checks each one, and writes the trace.
module flitwright_tb_sinks #(
  parameter OUTPUTS = 1,
  parameter WIDTH = 1
) (
  input  wire [OUTPUTS-1:0]       tvalid,
  output reg  [OUTPUTS-1:0]       tready = 0,
  input  wire [OUTPUTS*WIDTH-1:0] tdata,
  input  wire [OUTPUTS-1:0]       tlast
);
  /* verilator tracing_off */
  localparam NONE = -1;

  reg [OUTPUTS-1:0] waiting;      // a beat was offered and not taken
  integer source [0:OUTPUTS-1];   // or NONE
  integer created [0:OUTPUTS-1];  // of the packet that is due, or the next cycle to try
  integer beat [0:OUTPUTS-1];     // within that packet
  integer taken [0:OUTPUTS-1];    // beats, in this round

  // A packet counts once for each of its sinks.
  integer sent, received, flushed, circuits;
  integer owed;  // handshakes still due, at both ends, for the packets that have begun
  integer measured_cycles;
  reg [63:0] measured_beats;

  task prepare;
    begin
      {sent, received, flushed, circuits, owed, measured_cycles} = 0;
      measured_beats = 0;
      waiting = 0;
    end
  endtask

  // A reset empties the fabric.
  task flush;
    begin
      flushed = sent - received;
      owed = 0;
      waiting = 0;
    end
  endtask

  task connect(input integer dest, input integer from);
    begin
      source[dest] = from;
      created[dest] = control.cycle;
      beat[dest] = 0;
      taken[dest] = 0;
      if (from != NONE) sources.fan_out[from] = sources.fan_out[from] + 1;
    end
  endtask

  // Looks at the cycle that is ending.
  task observe;
    integer dest;
    begin
      if (^tvalid === 1'bx) begin
        verdict.fail("unknown");
        $display("m_axis_tvalid is %b", tvalid);
      end
      for (dest = 0; dest < OUTPUTS && !verdict.failed; dest = dest + 1)
        if (tvalid[dest]) check_beat(dest, source[dest]);
        else if (waiting[dest]) begin
          verdict.fail("handshake");
          $display("output %0d withdrew a beat before it was taken", dest);
        end
      if (tvalid != 0) control.progress = 1'b1;  // a beat moves, or the stall is the testbench's own
      if (control.measuring) measured_cycles = measured_cycles + 1;
      waiting = tvalid & ~tready;
    end
  endtask

  task check_beat(input integer dest, input integer from);
    reg [WIDTH-1:0] due;
    reg is_last;
    if (from == NONE) begin
      verdict.fail("unconnected");
      $display("output %0d is connected to nothing, but is valid", dest);
    end else if (taken[dest] >= sources.offered[from]) begin
      verdict.fail("duplicate");
      $display("output %0d offers more beats than input %0d has sent", dest, from);
    end else begin
      while (!sources.creates(from, created[dest])) created[dest] = created[dest] + 1;
      due = sources.payload(from, created[dest], beat[dest]);
      is_last = beat[dest] == sources.length(from, created[dest]) - 1;
      if ({tdata[dest*WIDTH +: WIDTH], tlast[dest]} !== {due, is_last}) begin
        verdict.fail("payload");
        $display("output %0d offers 0x%h with tlast %b", dest, tdata[dest*WIDTH +: WIDTH],
                 tlast[dest]);
        $display("  due is 0x%h with tlast %b, from input %0d", due, is_last, from);
      end else if (tready[dest]) take_beat(dest, is_last);
    end
  endtask

  task take_beat(input integer dest, input is_last);
    begin
      if (taken[dest] == 0) circuits = circuits + 1;
      if (control.measuring) measured_beats = measured_beats + 1;
      owed = owed - 1;
      taken[dest] = taken[dest] + 1;
      beat[dest] = beat[dest] + 1;
      if (is_last) begin
        verdict.record(source[dest], dest, beat[dest], created[dest]);
        received = received + 1;
        created[dest] = created[dest] + 1;
        beat[dest] = 0;
      end
    end
  endtask

  // Sets tready for the next cycle.
  task drive;
    reg [OUTPUTS-1:0] ready;
    integer dest;
    begin
      ready = 0;
      ready = options.ready_after_valid != 0 ? waiting : ~ready;
      for (dest = 0; dest < OUTPUTS && options.stall_chance > 0; dest = dest + 1)
        if (options.draw("s", dest, control.cycle) < options.stall_chance) ready[dest] = 1'b0;
      tready <= ready;
    end
  endtask

  task explain_stall;
    integer dest;
    begin
      verdict.fail("stuck");
      $display("no output has offered a beat for %0d cycles", control.stalled);
      for (dest = 0; dest < OUTPUTS && verdict.failed; dest = dest + 1)
        if (source[dest] != NONE)
          if (taken[dest] < sources.offered[source[dest]])
            $display("  output %0d waits for a beat from input %0d", dest, source[dest]);
          else if (sources.tvalid[source[dest]])
            $display("  output %0d has its beat, but input %0d is not ready", dest, source[dest]);
    end
  endtask
endmodule
