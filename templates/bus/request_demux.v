// Registers each request, offers it to its target, and passes that target's responses back. To keep
// order, a request for another target waits until nothing is in flight. A request with no target
// is answered here: with success if it is mapped (a write of no bytes), and else with an error.
module <{ style.prefix }>_request_demux #(
  parameter N = 2,
  parameter REQUEST = 1,
  parameter DATA = 1,
  parameter OVERLAPS = 1  // a request may come while others are in flight
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire               valid_i,
  output wire               ready_o,
  input  wire [N-1:0]       target_i,  // one-hot, or zero
  input  wire               mapped_i,
  input  wire [REQUEST-1:0] request_i,
  input  wire               idle_i,    // every request that was taken has been answered
  output wire               done_o,
  output wire               ok_o,
  output wire [DATA-1:0]    data_o,
  output reg  [N-1:0]       valid_o,
  input  wire [N-1:0]       ready_i,
  output reg  [REQUEST-1:0] request_o,
  input  wire [N-1:0]       done_i,
  input  wire [N-1:0]       ok_i,
  input  wire [N*DATA-1:0]  data_i,
  input  wire [N-1:0]       mute_i     // from the next cycle, this target's read data counts as zero
);

  reg [N-1:0] target_q;
  reg local_q, mapped_q;

  wire [N-1:0] asked = target_i & {N{valid_i}};
  wire [N-1:0] waiting = valid_o & ~ready_i;
  wire is_free = OVERLAPS != 0 ? ~|waiting : idle_i;
  wire [N-1:0] allowed = {N{idle_i}} | (target_q & {N{OVERLAPS != 0 && is_free}});
  wire [N*(DATA+1)-1:0] responses;
  wire target_ok;

  assign ready_o = idle_i || (OVERLAPS != 0 && (!valid_i || |(target_i & allowed)));
  assign done_o = local_q | (|done_i);
  assign ok_o = target_ok | (local_q & mapped_q);

  genvar k;
  generate
    for (k = 0; k < N; k = k + 1) begin : response
      assign responses[k*(DATA+1) +: DATA+1] = {ok_i[k], data_i[k*DATA +: DATA]};
    end
  endgenerate

  <{ style.prefix }>_mux #(.N(N), .WIDTH(DATA + 1), .HEADER(1)) mux (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .grant_i(target_q), .free_i(1'b1), .winner_i(idle_i ? asked : target_q & ~mute_i),
    .flit_i(responses), .flit_o({target_ok, data_o})
  );

  always @(posedge clk_i) begin
    if (is_free) request_o <= request_i;
    if (idle_i) target_q <= asked;
    mapped_q <= mapped_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      valid_o <= {N{1'b0}};
      local_q <= 1'b0;
    end else begin
      valid_o <= waiting | (asked & allowed);
      local_q <= valid_i & idle_i & ~|target_i;
    end
  end

endmodule
