// Links each manager to the subordinate that it asks for, for one whole transaction, and picks the
// command that crosses the bus. A subordinate has one link at a time, so a command is granted only
// when there is room for it. A command with no target is granted too, and gets no link.
//
// Of the managers that can go, the one that was served longest ago wins. Under round robin, a
// manager could find its subordinate taken each time that its turn came.
module <{ style.prefix }>_bus_allocator #(
  parameter M = 2,  // managers
  parameter S = 2   // subordinates
) (
  input  wire           clk_i,
  input  wire           <{ style.reset }>,
  input  wire [M-1:0]   valid_i,
  input  wire [M*S-1:0] target_i,    // for each manager: one-hot, or zero
  output reg  [M-1:0]   winner_o,    // ready_o in the next cycle
  output reg  [M-1:0]   ready_o,
  output reg  [M-1:0]   active_o,    // from ready_o until the last response is taken
  output reg  [M*S-1:0] link_o,      // from ready_o until the last response is offered
  output reg  [S-1:0]   claimed_o,   // it has a link
  input  wire [M-1:0]   answered_i,  // the last response is offered
  input  wire [M-1:0]   taken_i
);

  reg [M-1:0] asking_q, can_go;
  reg [M*S-1:0] target_q;
  // Bit a * M + b: manager a goes before manager b.
  wire [M*M-1:0] precedes;

  genvar a, b;
  generate
    for (a = 0; a < M; a = a + 1) begin : manager
      assign precedes[a*M+a] = 1'b0;
      for (b = 0; b < a; b = b + 1) begin : rival
        reg first_q;
        assign {precedes[a*M+b], precedes[b*M+a]} = {first_q, ~first_q};
        always @(<{ style.edge }>) begin
          if (<{ style.in_reset }>) first_q <= 1'b0;
          else first_q <= ready_o[b] | (first_q & ~ready_o[a]);
        end
      end
    end
  endgenerate

  always @* begin : allocate
    integer m, other;
    claimed_o = {S{1'b0}};
    for (m = 0; m < M; m = m + 1) claimed_o = claimed_o | link_o[m*S +: S];
    for (m = 0; m < M; m = m + 1)
      can_go[m] = asking_q[m] && !active_o[m] && (M == 1 || ~|(target_q[m*S +: S] & claimed_o));
    winner_o = can_go;
    for (m = 0; m < M; m = m + 1) begin
      for (other = 0; other < M; other = other + 1)
        winner_o[m] = winner_o[m] & ~(can_go[other] & precedes[other*M+m]);
    end
  end

  always @(posedge clk_i) target_q <= target_i;

  always @(<{ style.edge }>) begin : advance
    integer m;
    if (<{ style.in_reset }>) begin
      {asking_q, ready_o, active_o} <= {(3 * M){1'b0}};
      link_o <= {(M * S){1'b0}};
    end else begin
      asking_q <= valid_i;
      ready_o <= winner_o;
      active_o <= winner_o | (active_o & ~(answered_i & taken_i));
      for (m = 0; m < M; m = m + 1) begin
        if (answered_i[m]) link_o[m*S +: S] <= {S{1'b0}};
        else if (winner_o[m]) link_o[m*S +: S] <= target_q[m*S +: S];
      end
    end
  end

endmodule
