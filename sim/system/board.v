// The options, the reference data and the verdict. The other models call on it by name.
//
// What a byte holds follows from its address, so any access to any region can be checked without
// a memory. Each written byte is also summed by its manager and by its subordinate, and the two
// sums must agree: that shows a byte that is lost or written twice. Reads have side effects
// too, so each byte counts the reads that wait for it.
module flitwright_tb_board #(
  parameter ENDPOINTS = 1,
  parameter SETTLE = 200
) (
  input wire clk
);
  localparam LATENCIES = 65536;
  localparam WATCHDOG = 20000;
  localparam BYTES = 16381;  // a prime: bytes this far apart share an entry

  integer seed, cycles, min_length, max_length;
  real rate, stall, pause, misaddress;
  reg [8*256-1:0] vcd_file;

  integer cycle = 0, quiet = 0, sent = 0, received = 0, refused = 0, beats = 0;
  integer latencies [0:LATENCIES-1];
  // For each byte: the reads that wait for it, and when a Wishbone ERR last cut off its transfer.
  integer readers [0:BYTES-1], abandoned_in [0:BYTES-1];
  integer k;
  reg [31:0] written_sum = 0, stored_sum = 0;
  reg failed = 1'b0, ended = 1'b0;

  wire stopping = cycle >= cycles;
  wire is_settled = sent == received && written_sum == stored_sum;

  initial begin
    if (!$value$plusargs("seed=%d", seed)) seed = 1;
    if (!$value$plusargs("cycles=%d", cycles)) cycles = 1000;
    if (!$value$plusargs("min_length=%d", min_length)) min_length = 1;
    if (!$value$plusargs("max_length=%d", max_length)) max_length = 16;
    if (!$value$plusargs("rate=%f", rate)) rate = 0.3;
    if (!$value$plusargs("stall=%f", stall)) stall = 0.2;
    if (!$value$plusargs("pause=%f", pause)) pause = 0.2;
    if (!$value$plusargs("misaddress=%f", misaddress)) misaddress = 0.1;
    for (k = 0; k < LATENCIES; k = k + 1) latencies[k] = 0;
    for (k = 0; k < BYTES; k = k + 1) {readers[k], abandoned_in[k]} = {32'd0, -32'd1};
  end

  function [31:0] mix(input [31:0] value);
    begin
      mix = (value ^ (value >> 16)) * 32'h85ebca6b;
      mix = (mix ^ (mix >> 13)) * 32'hc2b2ae35;
      mix = mix ^ (mix >> 16);
    end
  endfunction

  function [31:0] digest(input [63:0] address);
    digest = mix(address[31:0] + address[63:32] * 32'h9e3779b9 + 1);
  endfunction

  function [7:0] byte_at(input [63:0] address, input is_write);
    byte_at = digest(address) >> (is_write ? 8 : 0);
  endfunction

  // One block of 128 bytes in four answers with an error.
  function is_faulty(input [63:0] address);
    is_faulty = digest(address >> 7) % 4 == 0;
  endfunction

  // The address of a burst's beat, as the AXI specification defines it.
  function [63:0] beat_address(input [63:0] start, input [7:0] len, input [2:0] size,
      input [1:0] burst, input integer beat);
    reg [63:0] span;
    begin
      span = (len + 64'd1) << size;
      if (burst == 0 || beat == 0) beat_address = start;
      else if (burst == 1) beat_address = ((start >> size) + beat) << size;
      else beat_address = start - start % span + (start + (beat << size)) % span;
    end
  endfunction

  task fail(input [8*40-1:0] who, input [8*12-1:0] reason, input [8*64-1:0] what,
      input [63:0] address);
    begin
      if (!failed)
        $display("FAIL %0s, cycle %0d: %0s: %0s (%0h)", reason, cycle, who, what, address);
      failed = 1'b1;
    end
  endtask

  task began;
    sent = sent + 1;
  endtask

  task moved(input is_counted);
    begin
      quiet = 0;
      if (is_counted && !stopping) beats = beats + 1;
    end
  endtask

  task finished(input integer since, input was_refused);
    integer latency;
    begin
      latency = cycle - since < LATENCIES ? cycle - since : LATENCIES - 1;
      received = received + 1;
      quiet = 0;
      if (was_refused) refused = refused + 1;
      else latencies[latency] = latencies[latency] + 1;
    end
  endtask

  task wrote(input [63:0] address);
    written_sum = written_sum + digest(address);
  endtask

  task stored(input [63:0] address);
    stored_sum = stored_sum + digest(address);
  endtask

  // A read of the bytes from `at` to the end of its beat begins (1) or ends (-1). Models may call
  // at the same moment, and would share the arguments of a task that is not automatic.
  task automatic await_bytes(input [63:0] at, input [2:0] size, input integer change);
    integer n;
    for (n = 0; n < (1 << size) - at % (1 << size); n = n + 1)
      readers[(at + n) % BYTES] = readers[(at + n) % BYTES] + change;
  endtask

  function is_awaited(input [63:0] address);
    is_awaited = readers[address % BYTES] > 0;
  endfunction

  task automatic abandon(input [63:0] address);
    abandoned_in[address % BYTES] = cycle;
  endtask

  // Whether a beat may fail because another transfer's ERR ended its Wishbone cycle.
  function was_abandoned(input [63:0] at, input [2:0] size, input integer since);
    integer n;
    begin
      was_abandoned = 1'b0;
      for (n = 0; n < (1 << size) - at % (1 << size); n = n + 1)
        if (abandoned_in[(at + n) % BYTES] >= since) was_abandoned = 1'b1;
    end
  endfunction

  task conclude;
    begin
      if (sent == 0) fail("board", "idle", "nothing was sent: raise the rate or the cycles", 0);
      if (sent != received) fail("board", "stuck", "some transfers never ended", sent - received);
      if (written_sum != stored_sum) fail("board", "lost", "bytes were lost or written twice", 0);
      $display("cycles %0d\nmeasured_cycles %0d\nmeasured_beats %0d", cycle, cycles, beats);
      $display("packets_sent %0d\npackets_received %0d", sent, received);
      $display("packets_refused %0d", refused);
      if ($test$plusargs("latencies")) begin
        for (k = 0; k < LATENCIES; k = k + 1) begin
          if (latencies[k] != 0) $display("latency %0d %0d", k, latencies[k]);
        end
      end
      $display("%0s", failed ? "FAILED" : "PASSED");
      ended = 1'b1;
`ifdef FATAL_ON_FAILURE
      if (failed) $fatal(1);
`endif
      $finish(0);
    end
  endtask

  always @(posedge clk) begin
    cycle <= cycle + 1;
    quiet = quiet + 1;
    if (!ended && (failed || (stopping && quiet > (is_settled ? SETTLE : WATCHDOG)))) conclude;
  end

  // Stream packets: when each was created, by its key, and how many each pair has begun.
  integer created [0:65535];
  reg [31:0] packets_begun [0:ENDPOINTS*ENDPOINTS-1];
  integer pair;
  initial for (pair = 0; pair < ENDPOINTS * ENDPOINTS; pair = pair + 1) packets_begun[pair] = 0;

  function [31:0] packet_key(input integer source, input integer dest, input integer number);
    packet_key = mix(mix(seed + source * ENDPOINTS + dest) + number);
  endfunction

  function integer packet_length(input [31:0] key);
    packet_length = min_length + key % (max_length - min_length + 1);
  endfunction

  function packet_bit(input [31:0] key, input integer position);
    packet_bit = mix(key + position / 32) >> position % 32;
  endfunction
endmodule
