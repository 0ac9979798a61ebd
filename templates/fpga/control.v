// Runs the self-test in endless rounds, and latches pass or fail. A round ends when all that was
// sent has been checked. Each has a new random seed (the salt) for payloads, lengths and stalls,
// and checks the packet order of one source (the watched one), each source in turn.
module <{ shape.top }>_control (
  input  wire clk_i,
  output wire rst_o,
  output reg  restart_o,
  output reg  [30:0] noise_o,
  output reg  [30:0] salt_o,
  output reg  [<{ shape.source_bits - 1 }>:0] watched_o,
  input  wire moved_i,
  input  wire done_i,
  input  wire wrong_i,
  output reg  pass_o = 1'b0,
  output reg  fail_o = 1'b0
);

  localparam [<{ shape.source_bits - 1 }>:0] LAST_SOURCE = <{ shape.source_bits }>'d<{ last_source }>;
  localparam ROUND_BITS = <{ round_bits }>;
  localparam WATCHDOG_BITS = <{ watchdog_bits }>;

  // A long reset, because an iCE40's block RAM is not ready just after configuration.
  reg [9:0] age_q = 10'd0;
  assign rst_o = !age_q[9];

  reg [ROUND_BITS:0] rounds_q;
  reg [WATCHDOG_BITS:0] idle_q;
  reg moved_q;

  wire failing = fail_o || wrong_i || idle_q[WATCHDOG_BITS];

  always @(posedge clk_i) begin
    moved_q <= moved_i;
    if (rst_o) begin
      age_q <= age_q + 10'd1;
      restart_o <= 1'b0;
      noise_o <= 31'h4f1b_bcdd;
      salt_o <= 31'h2545_f491;
      watched_o <= <{ shape.source_bits }>'d0;
      rounds_q <= {ROUND_BITS + 1{1'b0}};
      idle_q <= {WATCHDOG_BITS + 1{1'b0}};
    end else begin
      // 28 steps of the shift register x^31 + x^28 + 1.
      noise_o <= {noise_o[2:0], noise_o[30:3] ^ noise_o[27:0]};
      restart_o <= done_i && !restart_o;
      if (restart_o) begin
        salt_o <= noise_o;
        watched_o <= watched_o == LAST_SOURCE ? <{ shape.source_bits }>'d0 : watched_o + 1'b1;
        rounds_q <= rounds_q + 1'b1;
      end
      idle_q <= moved_q ? {WATCHDOG_BITS + 1{1'b0}} : idle_q + 1'b1;
      pass_o <= (pass_o || rounds_q[ROUND_BITS]) && !failing;
      fail_o <= failing;
    end
  end

endmodule
